//! From IRDL to the tables that the derives emit.
//!
//! The bases of all types and attributes are made first, since a constraint may refer to any of
//! them. Tables are never freed, as those of a derived dialect are not.

mod catalog;
mod constraints;
mod marks;
mod operation;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use catalog::Catalog;
use constraints::Constraints;
use laminir::__private::{EntityInfo, Origin, ParameterField};
use laminir::*;
use laminir_declare::DialectDeclaration;

use crate::ops::{short_name, sort_of};
use crate::{Definition, DialectOp, Parameters};

/// The dialects that [`load`] found.
#[must_use = "nothing is known to a context until it is registered"]
pub struct Loaded {
    dialects: Vec<DialectDeclaration>,
    /// About constraints that are wider here than in the tool that exported them.
    pub warnings: Vec<Diagnostic>,
}

impl Loaded {
    /// Adds the dialects to `context`, which must have none of their names.
    pub fn register(self, context: ContextBuilder) -> ContextBuilder {
        self.dialects
            .into_iter()
            .fold(context, |context, dialect| dialect.register(context))
    }
}

/// Loads each `irdl.dialect` in `module`, which has been verified. The module's context gives the
/// bases that constraints can name, and the names of dialects that are taken.
///
/// ```
/// # use laminir_framework::Context;
/// let reader = Context::builder().dialect(laminir_irdl::IrdlDialect).build();
/// let module = reader.parse("toy.irdl", "irdl.dialect @toy { irdl.type @token }")?;
/// module.verify(None).unwrap();
///
/// let context = laminir_irdl::load(&module)?.register(Context::builder()).build();
/// assert!(laminir_framework::parse_type(&context, "!toy.token").is_ok());
/// # Ok::<(), laminir_framework::Diagnostic>(())
/// ```
pub fn load(module: &Body) -> Result<Loaded> {
    let mut sites = Vec::new();
    find_dialects(module, None, &mut sites);

    let mut loader = Loader {
        context: module.context(),
        bases: HashMap::new(),
        op_names: HashSet::new(),
        catalog: OnceCell::new(),
        warnings: RefCell::default(),
    };
    let mut dialects = Vec::new();
    for site in &sites {
        loader.declare(site, tables_for(site, &mut dialects)?)?;
    }
    for site in &sites {
        loader.define(site, tables_for(site, &mut dialects)?)?;
    }
    let warnings = loader.warnings.into_inner();
    Ok(Loaded { dialects, warnings })
}

/// One `irdl.dialect`.
struct Site<'a> {
    /// The body whose root it is.
    body: &'a Body,
    /// The op around it, where its references start.
    parent: Option<(&'a Body, Op)>,
}

impl Site<'_> {
    fn name(&self) -> &'static str {
        self.body.symbol_name(self.body.root()).unwrap_or_default()
    }

    fn definitions(&self) -> impl Iterator<Item = View<Definition>> {
        let body = self.body;
        let block = body.entry(body.regions(body.root())[0]);
        let ops = block.into_iter().flat_map(|block| body.ops(block));
        ops.filter_map(|op| body.cast(op))
    }
}

fn find_dialects<'a>(body: &'a Body, parent: Option<(&'a Body, Op)>, sites: &mut Vec<Site<'a>>) {
    if body.is::<DialectOp>(body.root()) {
        sites.push(Site { body, parent });
    }
    for op in body.nested_ops() {
        if let Some(nested) = body.nested(op) {
            find_dialects(nested, body.parent_op(op).map(|it| (body, it)), sites);
        }
    }
}

/// The tables of the dialect at `site`. Dialects of one name, in different modules, are one.
fn tables_for<'a>(
    site: &Site,
    all: &'a mut Vec<DialectDeclaration>,
) -> Result<&'a mut DialectDeclaration> {
    let name = site.name();
    let root = site.body.root();
    if site.body.context().has_dialect(name) {
        let message = format_args!("defines '{name}', which this tool has already");
        return Err(site.body.error_at(root, message));
    }
    let position = all.iter().position(|known| known.name == name);
    let position = position.unwrap_or(all.len());
    if position == all.len() {
        let mut dialect = DialectDeclaration::new(name);
        dialect.docs = marks::docs(site.body, root)?;
        all.push(dialect);
    }
    Ok(&mut all[position])
}

/// The full name that `definition` defines. `body` is that of its dialect.
fn full_name(body: &Body, definition: Op) -> &'static str {
    let dialect = body.symbol_name(body.root()).unwrap_or_default();
    Ident::new(&format!("{dialect}.{}", short_name(body, definition))).as_str()
}

struct Loader<'a> {
    context: &'a Context,
    /// What the module defines.
    bases: HashMap<(Sort, &'static str), EntityBase>,
    op_names: HashSet<&'static str>,
    catalog: OnceCell<Catalog>,
    warnings: RefCell<Vec<Diagnostic>>,
}

impl Loader<'_> {
    /// Takes the names of a dialect, and makes its bases without their constraints.
    fn declare(&mut self, site: &Site, tables: &mut DialectDeclaration) -> Result {
        let body = site.body;
        for op in body.walk(body.root()) {
            marks::check_names(body, op)?;
        }
        for definition in site.definitions() {
            let name = full_name(body, definition.id);
            let is_new = match sort_of(body, definition.id) {
                None => self.op_names.insert(name),
                Some(sort) => {
                    let base = make_base(body, &definition, sort)?;
                    tables.bases.push(base);
                    self.bases.insert((sort, name), base).is_none()
                }
            };
            if !is_new {
                return Err(body.error_at(&definition, format_args!("defines '{name}' again")));
            }
        }
        Ok(())
    }

    /// Gives the bases of a dialect their constraints, and makes its ops.
    fn define(&self, site: &Site, tables: &mut DialectDeclaration) -> Result {
        let body = site.body;
        for definition in site.definitions() {
            let constraints = Constraints::read(self, site, &definition)?;
            let Some(sort) = sort_of(body, definition.id) else {
                tables
                    .ops
                    .push(operation::make(self, body, &definition, &constraints)?);
                continue;
            };
            let trees = match definition.list::<Parameters>(body) {
                Some(list) => constraints.trees(&list.constraints)?,
                None => Vec::new(),
            };
            let base = self.bases[&(sort, full_name(body, definition.id))];
            if let Origin::Loaded { constraints, .. } = &base.0.origin {
                constraints.get_or_init(|| trees);
            }
        }
        Ok(())
    }
}

fn make_base(body: &Body, definition: &View<Definition>, sort: Sort) -> Result<EntityBase> {
    let names = definition
        .list::<Parameters>(body)
        .map(|it| it.into_fields().names);
    let field = |name| ParameterField {
        name,
        rust_type: "",
        is_omissible: false,
        constraint: || ConstraintTree::Any,
    };
    let parameters: Vec<_> = names.into_iter().flatten().map(field).collect();
    Ok(EntityBase(Box::leak(Box::new(EntityInfo {
        sort,
        name: full_name(body, definition.id),
        docs: marks::docs(body, definition.id)?,
        format: if parameters.is_empty() {
            ""
        } else {
            "`<` params `>`"
        },
        parameters: parameters.leak(),
        cases: &[],
        interfaces: &[],
        origin: Origin::Loaded {
            constraints: OnceLock::new(),
            format: None,
        },
    }))))
}
