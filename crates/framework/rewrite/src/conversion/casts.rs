//! Where converted and unconverted code meet, a `builtin.unrealized_conversion_cast` stands between.
//! Those that cancel go at the end, and the converter's materializations replace the others.

use foldhash::HashSet;
use laminir_core::{
    Body, Definition, Folder, InsertPoint, Op, Result, Type, UnrealizedCast, Value, View, require,
};

use super::converter::Direction;
use crate::observer::Actor;
use crate::run::Run;
use crate::{Rewriter, TypeConverter};

impl Rewriter<'_> {
    /// What `ty` becomes in the running conversion, if that is one type; otherwise `ty`.
    pub fn converted_type(&self, ty: Type) -> Type {
        self.types.map_or(ty, |types| types.convert(ty))
    }

    /// All that `ty` becomes in the running conversion; outside one, just `ty`.
    pub fn converted_types(&self, ty: Type) -> Vec<Type> {
        let parts = self.types.and_then(|types| types.parts(ty).ok());
        parts.map_or_else(|| vec![ty], <[Type]>::to_vec)
    }

    /// What `value` has become, if its type becomes one type. A pattern that is added
    /// [unconverted](crate::Patterns::with_unconverted) asks this of its operands.
    pub fn converted(&mut self, value: Value) -> Value {
        self.cast_to(value, self.converted_type(self.type_of(value)))
    }

    /// The values that `value` has become. A pattern finds an operand converted already, unless its
    /// type [splits](TypeConverter::split); it then asks here.
    pub fn parts(&mut self, value: Value) -> Vec<Value> {
        let types = self.converted_types(self.type_of(value));
        self.cast_to_all(value, &types)
    }

    /// Replaces `op` by `parts`: those of its first result, then those of the second, and so on.
    pub fn replace_by_parts(&mut self, op: impl Into<Op>, parts: &[Value]) -> Option<()> {
        let op = op.into();
        let types = self.types_of(self.results(op));
        let counts: Vec<usize> = types
            .iter()
            .map(|&ty| self.converted_types(ty).len())
            .collect();
        let total: usize = counts.iter().sum();
        assert!(
            parts.len() == total,
            "the results of '{}' become {total} values, but it is replaced by {}",
            self.kind(op),
            parts.len()
        );

        let mut rest = parts;
        let mut joined = Vec::new();
        for (ty, count) in types.into_iter().zip(counts) {
            let parts = rest.split_off(..count).expect("the counts add up");
            joined.push(self.at(InsertPoint::Before(op), |rw| rw.join(parts, ty)));
        }
        self.replace(op, joined)
    }

    /// `parts` as one value of type `ty`, for the users that are not converted yet.
    pub(super) fn join(&mut self, parts: &[Value], ty: Type) -> Value {
        match *parts {
            [only] if self.type_of(only) == ty => only,
            _ => self.value(UnrealizedCast::new(parts, &[ty])),
        }
    }

    /// `value` as a `ty`.
    #[inline]
    pub(crate) fn cast_to(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            value
        } else {
            self.cast_to_all(value, &[ty])[0]
        }
    }

    /// `value` as values of `types`: itself, what it was cast from, or a new cast right after its
    /// definition.
    fn cast_to_all(&mut self, value: Value, types: &[Type]) -> Vec<Value> {
        if types.is_empty() {
            return Vec::new();
        }
        if types == [self.type_of(value)] {
            return vec![value];
        }
        if let Some(cast) = self.producer::<UnrealizedCast>(value)
            && cast.outputs.len() == 1
            && self.types_of(&cast.inputs) == types
        {
            return cast.into_fields().inputs;
        }
        let point = match self.definition(value) {
            Definition::Result(op, _) => InsertPoint::After(op),
            Definition::Argument(block, _) => InsertPoint::Start(block),
        };
        let cast = UnrealizedCast::new(&[value], types).at(self.value_location(value));
        let cast = self.at(point, |rw| rw.build(cast));
        self.results(cast).to_vec()
    }
}

pub(super) fn all(body: &Body) -> Vec<Op> {
    body.walk(body.root())
        .filter(|&op| body.is::<UnrealizedCast>(op))
        .collect()
}

/// Removes or materializes the casts that are not `untouched`, and returns those that are left.
pub(super) fn resolve(
    run: &mut Run,
    converter: &TypeConverter,
    untouched: &HashSet<Op>,
) -> Result<Vec<Op>> {
    let mut casts = all(&run.rw);
    casts.retain(|cast| !untouched.contains(cast));
    run.rw.types = None;
    for &cast in &casts {
        if let Some(folds) = Folder::new(&run.rw).fold(cast) {
            run.rw.replace(cast, folds);
        }
    }
    erase_unused(&mut run.rw, &casts);
    for &cast in &casts {
        if run.rw.contains(cast) {
            run.attempt(Actor::Driver, "materialize", cast, |rw| {
                materialize(&rw.cast(cast)?, converter, rw)
            })?;
        }
    }
    erase_unused(&mut run.rw, &casts);
    casts.retain(|&cast| run.rw.contains(cast));
    Ok(casts)
}

/// The order of blocks is not that of definitions, so a cast may become unused after its turn.
fn erase_unused(rw: &mut Rewriter, casts: &[Op]) {
    let is_listed: HashSet<Op> = casts.iter().copied().collect();
    let mut pending = casts.to_vec();
    while let Some(cast) = pending.pop() {
        if rw.contains(cast) && rw.is_dead(cast) {
            let producers = rw
                .operands(cast)
                .iter()
                .filter_map(|&input| rw.defining_op(input));
            pending.extend(producers.filter(|op| is_listed.contains(op)));
            rw.erase(cast);
        }
    }
}

fn materialize(
    cast: &View<UnrealizedCast>,
    converter: &TypeConverter,
    rw: &mut Rewriter,
) -> Option<()> {
    let from = rw.types_of(&cast.inputs);
    let to = rw.types_of(&cast.outputs);
    let becomes =
        |whole: &[Type], parts: &[Type]| matches!(*whole, [ty] if converter.parts(ty) == Ok(parts));
    let applies = |direction| match direction {
        Direction::Source => becomes(&to, &from),
        Direction::Target => becomes(&from, &to),
        Direction::Any => true,
    };
    let materializations = converter.materializations.iter().rev();
    let mut fitting = materializations.filter(|(direction, _)| applies(*direction));
    let values = fitting.find_map(|(_, build)| build(rw, &cast.inputs, &to))?;
    if rw.types_of(&values) != to {
        return rw.fail(format!("gives values of other types than {}", list(&to)));
    }
    require(
        values
            .iter()
            .all(|&value| rw.defining_op(value) != Some(cast.id)),
    )?;
    rw.replace(cast, values)
}

/// As in `(i32, f32)`.
pub(super) fn list(types: &[Type]) -> String {
    let names: Vec<_> = types.iter().map(Type::to_string).collect();
    format!("({})", names.join(", "))
}
