//! The ops that list the fields of a definition, each with a name and a constraint.

use std::collections::HashSet;

use laminir::*;

use crate::{
    AttributeOp, ConstraintHandle, Count, OperationOp, RegionHandle, TypeOp, Variadicities, names,
};

/// Lists the parameters of a type or attribute.
#[derive(Op)]
#[op(name = "irdl.parameters", parent(AttributeOp, TypeOp))]
#[op(format = "`` custom<Named>($constraints, $names) attr-dict")]
#[op(verify = |op, v| verify_names(&op.names, &op.constraints, v))]
pub struct Parameters {
    /// What each parameter must be.
    pub constraints: Vec<Operand<ConstraintHandle>>,
    /// What each is called.
    pub names: Prop<Vec<String>>,
}

/// The list of an operation's operands or results.
#[derive(Op)]
#[op(format = "`` custom<Counted>($constraints, $names, $variadicity) attr-dict")]
#[op(parent(OperationOp), verify = verify_values)]
#[op(members(
    /// Lists the operands of an operation. If several are optional or variadic, the operation has
    /// the attribute `operandSegmentSizes`.
    OperandsOp(name = "irdl.operands"),
    /// Lists the results of an operation. If several are optional or variadic, the operation has
    /// the attribute `resultSegmentSizes`.
    ResultsOp(name = "irdl.results"),
))]
pub struct ValueList {
    /// The type of each. All the values of a variadic one have the same type.
    pub constraints: Vec<Operand<ConstraintHandle>>,
    /// What each is called.
    pub names: Prop<Vec<String>>,
    /// How many values each stands for.
    pub variadicity: Prop<Variadicities>,
}

/// Lists the attributes that an operation must have.
#[derive(Op)]
#[op(name = "irdl.attributes", parent(OperationOp))]
#[op(format = "custom<Entries>($constraints, $names) attr-dict")]
#[op(verify = |op, v| verify_count("names", op.names.len(), &op.constraints, v))]
pub struct Attributes {
    /// What each attribute must be.
    pub constraints: Vec<Operand<ConstraintHandle>>,
    /// What each is called.
    #[op(name = "attributeValueNames")]
    pub names: Prop<Vec<String>>,
}

/// Lists the regions of an operation.
#[derive(Op)]
#[op(name = "irdl.regions", parent(OperationOp))]
#[op(format = "`` custom<Named>($constraints, $names) attr-dict")]
#[op(verify = |op, v| verify_names(&op.names, &op.constraints, v))]
pub struct Regions {
    /// What each region must be like.
    pub constraints: Vec<Operand<RegionHandle>>,
    /// What each is called.
    pub names: Prop<Vec<String>>,
}

fn verify_count(what: &str, count: usize, constraints: &[Value], v: &Verifier) -> Result {
    let wanted = constraints.len();
    ensure!(
        v,
        count == wanted,
        "has {wanted} constraints, but {count} {what}"
    );
    Ok(())
}

fn verify_names(names: &[&str], constraints: &[Value], v: &Verifier) -> Result {
    verify_count("names", names.len(), constraints, v)?;
    let mut seen = HashSet::new();
    for name in names {
        if let Some(fault) = names::fault(name) {
            return Err(v.error(format_args!("has the name '{name}', which {fault}")));
        }
        ensure!(v, seen.insert(name), "has the name '{name}' twice");
    }
    Ok(())
}

fn verify_values(op: &View<ValueList>, v: &Verifier) -> Result {
    verify_count(
        "variadicities",
        op.variadicity.counts.len(),
        &op.constraints,
        v,
    )?;
    verify_names(&op.names, &op.constraints, v)
}

/// Takes `name:`. A name that starts with a digit is no keyword, and so is quoted.
fn parse_label(p: &mut OpParser) -> Result<&'static str> {
    let location = p.location();
    let is_quoted = p.is_at_string();
    let name = p.name()?.as_str();
    if is_quoted && !name.starts_with(|first: char| first.is_ascii_digit()) {
        return Err(Diagnostic::error(location, "this name takes no quotes"));
    }
    p.expect(":")?;
    Ok(name)
}

/// `(name: %constraint, ...)`.
struct Named;

impl Named {
    fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        let fields = p.list("(", ")", |p| Ok((parse_label(p)?, p.value()?)))?;
        let (names, constraints) = fields.into_iter().unzip();
        Ok((constraints, <Vec<String>>::encode(names)))
    }

    fn print(p: &mut OpPrinter, constraints: &[Value], names: Vec<&str>) {
        p.list("(", ")", names.iter().zip(constraints), |p, (name, &it)| {
            p.name(name);
            p.text(": ");
            p.value(it);
        });
    }
}

/// `(name: variadic %constraint, ...)`, where `single` may be left out.
struct Counted;

impl Counted {
    fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute, Attribute)> {
        let mut names = Vec::new();
        let mut counts = Vec::new();
        let constraints = p.list("(", ")", |p| {
            names.push(parse_label(p)?);
            counts.push(match p.peek_keyword() {
                Some(_) => <Count as Parameter>::parse(p)?,
                None => Count::Single,
            });
            p.value()
        })?;
        let counts = Variadicities { counts }.into();
        Ok((constraints, <Vec<String>>::encode(names), counts))
    }

    fn print(p: &mut OpPrinter, constraints: &[Value], names: Vec<&str>, all: &Variadicities) {
        let fields = names.iter().zip(&all.counts).zip(constraints);
        p.list("(", ")", fields, |p, ((name, &count), &constraint)| {
            p.name(name);
            p.text(": ");
            if count != Count::Single {
                write!(p, "{count} ");
            }
            p.value(constraint);
        });
    }
}

/// `{"name" = %constraint, ...}`, or nothing.
struct Entries;

impl Entries {
    fn parse(p: &mut OpParser) -> Result<(Vec<ValueUse>, Attribute)> {
        let mut names = Vec::new();
        let mut constraints = Vec::new();
        if p.eat("{") {
            constraints = p.separated(|p| {
                names.push(Attribute::string(&*p.string()?));
                p.expect("=")?;
                p.value()
            })?;
            p.expect("}")?;
        }
        Ok((constraints, Attribute::array(names)))
    }

    fn print(p: &mut OpPrinter, constraints: &[Value], names: Vec<&str>) {
        if names.is_empty() {
            return;
        }
        p.list("{", "}", names.iter().zip(constraints), |p, (name, &it)| {
            p.string(name);
            p.text(" = ");
            p.value(it);
        });
    }
}
