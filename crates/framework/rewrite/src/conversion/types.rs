//! Changing types during a conversion. Where converted and unconverted code meet, a cast stands
//! between.

use laminir_core::{Block, Definition, FunctionLike, InsertPoint, Op, Type, UnrealizedCast, Value};

use crate::Rewriter;

type Rule = dyn Fn(Type, &TypeConverter) -> Option<Type> + Send + Sync;
type Bridge = dyn Fn(&mut Rewriter, Value, Type) -> Option<Value> + Send + Sync;

/// Says what each type becomes in a [`Conversion`](crate::Conversion).
#[derive(Default)]
pub struct TypeConverter {
    rules: Vec<Box<Rule>>,
    pub(super) bridges: Vec<Box<Bridge>>,
}

impl TypeConverter {
    /// Adds a rule, which is asked before those added earlier. It is given the converter for the
    /// types inside its own. A type that no rule answers for stays as it is, but for the parts of a
    /// function type.
    #[must_use]
    pub fn rule(
        mut self,
        rule: impl Fn(Type, &TypeConverter) -> Option<Type> + Send + Sync + 'static,
    ) -> Self {
        self.rules.push(Box::new(rule));
        self
    }

    /// Adds a way to build a value of another type from a given one, for the casts that are left at
    /// the end.
    #[must_use]
    pub fn bridge(
        mut self,
        bridge: impl Fn(&mut Rewriter, Value, Type) -> Option<Value> + Send + Sync + 'static,
    ) -> Self {
        self.bridges.push(Box::new(bridge));
        self
    }

    /// What `ty` becomes.
    pub fn convert(&self, ty: Type) -> Type {
        let all = |types: &[Type]| types.iter().map(|&ty| self.convert(ty)).collect::<Vec<_>>();
        let by_rule = self.rules.iter().rev().find_map(|rule| rule(ty, self));
        by_rule
            .or_else(|| {
                ty.as_function()
                    .map(|function| Type::function(all(&function.inputs), all(&function.results)))
            })
            .unwrap_or(ty)
    }
}

impl Rewriter<'_> {
    /// What `ty` becomes in the running conversion; outside one, `ty`.
    pub fn converted_type(&self, ty: Type) -> Type {
        self.types.map_or(ty, |types| types.convert(ty))
    }

    /// Converts the types of the arguments of `block`. Their users keep seeing the old types until
    /// they are converted themselves.
    pub fn convert_arguments(&mut self, block: Block) {
        for argument in self.arguments(block).to_vec() {
            self.convert_value(argument, InsertPoint::Start(block));
        }
    }

    fn convert_value(&mut self, value: Value, after_definition: InsertPoint) {
        let old = self.type_of(value);
        if self.converted_type(old) != old {
            self.set_type(value, self.converted_type(old));
            let cast = self.at(after_definition, |rw| {
                rw.value(UnrealizedCast::new(&[value], &[old]))
            });
            self.replace_uses_where(value, cast, |rw, found| {
                rw.defining_op(cast) != Some(found.op)
            });
        }
    }

    /// Keeps `op`, and converts the types of its results, of its blocks' arguments and of its
    /// signature. It is the whole pattern for an op that does not care about its types, such as
    /// `arith.select`.
    pub fn convert_types(&mut self, op: impl Into<Op>) -> Option<()> {
        let op = op.into();
        if let Some(function) = self.interface::<dyn FunctionLike>(op) {
            let old = Type::function(
                &*function.signature().inputs,
                &*function.signature().results,
            );
            let changed = function.with_signature(self, op, self.converted_type(old))?;
            self.update(op, changed);
        }
        let blocks: Vec<Block> = self
            .regions(op)
            .iter()
            .flat_map(|&region| self.blocks(region))
            .collect();
        blocks
            .into_iter()
            .for_each(|block| self.convert_arguments(block));
        self.results(op)
            .to_vec()
            .into_iter()
            .for_each(|result| self.convert_value(result, InsertPoint::After(op)));
        // The driver has converted the operands, and keeps them so only for a pattern that edits.
        self.log.edits += 1;
        Some(())
    }

    /// `value` as a `ty`: itself, what it was cast from, or a new cast right after its definition.
    pub(crate) fn cast_to(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        if let Some(cast) = self.producer::<UnrealizedCast>(value)
            && let ([input], [_]) = (&cast.inputs[..], &cast.outputs[..])
            && self.type_of(*input) == ty
        {
            return *input;
        }
        let point = match self.definition(value) {
            Definition::Result(op, _) => InsertPoint::After(op),
            Definition::Argument(block, _) => InsertPoint::Start(block),
        };
        let cast = UnrealizedCast::new(&[value], &[ty]).at(self.value_location(value));
        self.at(point, |rw| rw.value(cast))
    }
}
