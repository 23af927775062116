//! `--fold-memref-alias-ops`.
//!
//! ```mlir
//! %row = memref.subview %m[%i, 2] [1, 4] [1, 3] ...      ==>      %k = affine.apply (d0) -> (d0 * 3 + 2) (%j)
//! %x = memref.load %row[%j]                                       %x = memref.load %m[%i, %k]
//! ```

use laminir::prelude::*;
use laminir_memref::{
    self as memref, CollapseShape, ExpandShape, IndexedAccess, SubView, Transpose, merge_subviews,
};

use crate::applied::Inputs;
use crate::roles::{Role, Roles};
use crate::{Access, Apply, Load, Store, expand_map};

/// Makes accesses through slices, reshapes and transposes reach the source directly.
pub struct FoldMemRefAliasOps(Greedy);

impl Default for FoldMemRefAliasOps {
    fn default() -> Self {
        Self(Greedy::new(&FOLD_ALIASES))
    }
}

impl Pass for FoldMemRefAliasOps {
    const NAME: &str = "fold-memref-alias-ops";
    const SUMMARY: &str = "Access the source of a view directly";
    const SCOPE: Scope = Scope::EachBody;

    fn run(&self, cx: &mut PassContext) -> Result {
        cx.apply(&self.0)
    }
}

patterns! {
    FOLD_ALIASES;
    merge_subviews;
    access_source;
    load_from_source;
    store_to_source;
}

/// What a symbol of an [`Alias`] stands for.
#[derive(Clone, Copy)]
enum Parameter {
    Value(Value),
    /// The size of this dimension of the source.
    Size(usize),
}

/// How the indices of a view become those of its source.
struct Alias {
    source: Value,
    /// One for each dimension of the source, over those of the view.
    indices: Vec<AffineExpr>,
    parameters: Vec<Parameter>,
    /// As [`IndexedAccess::redirect`] takes them.
    steps: Vec<Option<usize>>,
}

impl Alias {
    fn of(view: Value, body: &Body) -> Option<Self> {
        let op = body.defining_op(view)?;
        let shape = body.type_of(view).shape()?;
        let source = *body.operands(op).first()?;
        let source_shape = body.type_of(source).as_memref().map(|ty| &ty.shape)?;
        let mut alias = Self {
            source,
            indices: Vec::new(),
            parameters: Vec::new(),
            steps: vec![None; shape.len()],
        };
        // An empty view has no element to access, and no radix to divide by.
        require(!shape.contains(&0))?;

        if let Some(slice) = body.cast::<SubView>(op) {
            alias.through_slice(&slice, body)?;
        } else if let Some(expand) = body.cast::<ExpandShape>(op) {
            alias.through_expansion(&expand)?;
        } else if let Some(collapse) = body.cast::<CollapseShape>(op) {
            alias.through_collapse(&collapse, source_shape);
        } else {
            alias.through_permutation(body.cast::<Transpose>(op)?.permutation)?;
        }
        Some(alias)
    }

    fn through_slice(&mut self, slice: &SubView, body: &Body) -> Option<()> {
        let [offsets, _, strides] = slice.lists();
        let mut next = 0;
        for (dimension, is_kept) in slice.kept_dimensions(body)?.into_iter().enumerate() {
            let mut index = self.expr(offsets[dimension].folded(body));
            if is_kept {
                let stride = strides[dimension].folded(body);
                index = dim(next) * self.expr(stride) + index;
                self.steps[next] = (stride == Mixed::Static(1)).then_some(dimension);
                next += 1;
            }
            self.indices.push(index);
        }
        Some(())
    }

    fn through_expansion(&mut self, expand: &ExpandShape) -> Option<()> {
        let sizes = Mixed::join(&expand.sizes, expand.static_sizes);
        for (dimension, group) in expand.groups.iter().enumerate() {
            let mut index = dim(group[0]);
            for &digit in &group[1..] {
                index = &index * self.expr(sizes[digit]) + dim(digit);
            }
            self.indices.push(index);
            self.steps[*group.last()?] = Some(dimension);
        }
        Some(())
    }

    fn through_collapse(&mut self, collapse: &CollapseShape, source_shape: &[i64]) {
        self.indices = vec![0.into(); source_shape.len()];
        for (dimension, group) in collapse.groups.iter().enumerate() {
            let mut rest = dim(dimension);
            for &digit in group[1..].iter().rev() {
                let size = source_shape[digit];
                let radix = if size == DYNAMIC {
                    self.symbol(Parameter::Size(digit))
                } else {
                    size.into()
                };
                self.indices[digit] = &rest % &radix;
                rest = rest.floor_div(&radix);
            }
            self.indices[group[0]] = rest;
            self.steps[dimension] = (group.len() == 1).then_some(group[0]);
        }
    }

    fn through_permutation(&mut self, permutation: &AffineMap) -> Option<()> {
        self.indices = vec![0.into(); self.steps.len()];
        for (dimension, result) in permutation.results().iter().enumerate() {
            let original = result.as_dim()? as usize;
            self.indices[original] = dim(dimension);
            self.steps[dimension] = Some(original);
        }
        Some(())
    }

    fn symbol(&mut self, parameter: Parameter) -> AffineExpr {
        self.parameters.push(parameter);
        AffineExpr::symbol(self.parameters.len() as u32 - 1)
    }

    fn expr(&mut self, item: Mixed) -> AffineExpr {
        match item {
            Mixed::Static(constant) => constant.into(),
            Mixed::Dynamic(value) => self.symbol(Parameter::Value(value)),
        }
    }
}

fn dim(position: usize) -> AffineExpr {
    AffineExpr::dim(position as u32)
}

fn access_source(op: &Op, rw: &mut Rewriter) -> Option<()> {
    let access = rw.interface::<dyn IndexedAccess>(*op)?;
    let (view, old) = access.place();
    let alias = Alias::of(view, rw)?;
    // Nothing is built before the op has agreed to move. Any values do for the indices.
    let stand_ins = vec![view; alias.indices.len()];
    let _trial = access.redirect(rw, access.id, alias.source, &stand_ins, &alias.steps)?;

    // A mask's region holds nothing but the access.
    let mask = rw
        .parent_op(access.id)
        .filter(|&parent| rw.kind(parent).has(Trait::Predicating));
    rw.go_to(InsertPoint::Before(mask.unwrap_or(access.id)));
    let value = |parameter: &Parameter| match *parameter {
        Parameter::Value(value) => value,
        Parameter::Size(dimension) => {
            let dimension = rw.index(dimension as i64);
            rw.folded(memref::Dim::new(alias.source, dimension))
        }
    };
    let parameters: Vec<Value> = alias.parameters.iter().map(value).collect();

    let mut indices = Vec::new();
    for index in &alias.indices {
        indices.push(if index.is_pure_affine() {
            let mut inputs = Inputs::default();
            let [dims, symbols] = [old, &parameters].map(|list| {
                list.iter()
                    .map(|&value| inputs.leaf(value, false))
                    .collect::<Vec<_>>()
            });
            let applied = inputs.finish([index.replace(&dims, &symbols)]);
            let applied = crate::simplify::without_unused(applied.map, applied.operands);
            rw.folded(Apply::new(&applied.map, &applied.operands))
        } else {
            let map = AffineMap::new(old.len() as u32, parameters.len() as u32, [index.clone()]);
            expand_map(rw, &map, &[old, &parameters].concat())[0]
        });
    }

    rw.update(
        access.id,
        access.redirect(rw, access.id, alias.source, &indices, &alias.steps)?,
    )
}

fn load_from_source(op: &View<Load>, rw: &mut Rewriter) -> Option<()> {
    subscript_source(op.id, op.access(), rw)
}

fn store_to_source(op: &View<Store>, rw: &mut Rewriter) -> Option<()> {
    subscript_source(op.id, op.access(), rw)
}

/// Composes the subscripts of an affine access with those of its view, if they stay affine.
fn subscript_source(op: Op, access: Access, rw: &mut Rewriter) -> Option<()> {
    let alias = Alias::of(access.memref, rw)?;
    require(alias.indices.iter().all(AffineExpr::is_pure_affine))?;

    let mut inputs = Inputs::default();
    let dims = inputs.import(access.map, access.operands);
    let mut symbols = Vec::new();
    for parameter in &alias.parameters {
        let &Parameter::Value(value) = parameter else {
            return None;
        };
        let role = Roles::nearby(rw, op, value).filter(|&role| role != Role::Opaque)?;
        symbols.push(inputs.leaf(value, role == Role::Symbol));
    }

    let composed = |index: &AffineExpr| index.replace(&dims, &symbols);
    let subscripts = inputs.finish(alias.indices.iter().map(composed));
    access.redirect(op, alias.source, subscripts, rw)
}
