//! Giving an op the converted types while it keeps its place.
//!
//! ```mlir
//! %r = call @f(%p) : (!pair) -> !pair     ==>     %r:2 = call @f(%p0, %p1) : (i32, i32) -> (i32, i32)
//! ```

use laminir_core::{
    Attribute, Block, Body, Branch, CallLike, FunctionLike, Ident, InsertPoint, NamedAttribute,
    NewOp, Op, Type, Value,
};

use crate::{Rewriter, TypeConverter};

impl TypeConverter {
    /// Whether `op` has no operand, result or block argument whose type changes.
    pub(super) fn keeps_values(&self, op: Op, body: &Body) -> bool {
        let mut values = body
            .operands(op)
            .iter()
            .chain(body.results(op))
            .chain(arguments_in(op, body));
        values.all(|&value| self.is_legal(body.type_of(value)))
    }

    /// Whether none of `attributes` changes.
    pub(super) fn keeps_attributes(&self, mut attributes: impl Iterator<Item = Attribute>) -> bool {
        attributes.all(|attribute| self.convert_attribute(attribute) == Ok(attribute))
    }

    /// Why some type or attribute of `op` cannot be converted at all.
    pub(super) fn obstacle(&self, op: Op, body: &Body) -> Option<String> {
        let mut values = body
            .operands(op)
            .iter()
            .chain(body.results(op))
            .chain(arguments_in(op, body));
        let in_values = values.find_map(|&value| self.parts(body.type_of(value)).err());
        in_values.or_else(|| {
            body.named_attributes(op)
                .find_map(|(_, value)| self.convert_attribute(value).err())
        })
    }
}

fn blocks_in(op: Op, body: &Body) -> impl Iterator<Item = Block> {
    body.regions(op)
        .iter()
        .flat_map(|&region| body.blocks(region))
}

fn arguments_in(op: Op, body: &Body) -> impl Iterator<Item = &Value> {
    blocks_in(op, body).flat_map(|block| body.arguments(block))
}

impl Rewriter<'_> {
    /// Converts the types of the arguments of `block`. Their users keep seeing the old types until
    /// they are converted themselves.
    pub fn convert_arguments(&mut self, block: Block) {
        let old = self.arguments(block).to_vec();
        let types: Vec<Vec<Type>> = old
            .iter()
            .map(|&it| self.converted_types(self.type_of(it)))
            .collect();
        self.at(InsertPoint::Start(block), |rw| {
            if types.iter().all(|parts| parts.len() == 1) {
                return old.iter().for_each(|&argument| rw.retype_value(argument));
            }
            for (&argument, types) in old.iter().zip(&types) {
                rw.locate(rw.value_location(argument));
                let parts: Vec<Value> =
                    types.iter().map(|&ty| rw.add_argument(block, ty)).collect();
                let joined = rw.join(&parts, rw.type_of(argument));
                rw.replace_uses(argument, joined);
            }
            rw.retain_arguments(block, |position| position >= old.len());
        });
    }

    /// Gives `value` its one converted type, and its users a cast that is built here.
    fn retype_value(&mut self, value: Value) {
        let old = self.type_of(value);
        let new = self.converted_type(old);
        if new != old {
            self.set_type(value, new);
            let cast = self.join(&[value], old);
            self.replace_uses_where(value, cast, |rw, found| {
                rw.defining_op(cast) != Some(found.op)
            });
        }
    }

    /// Keeps `op`, and converts the types of its operands, results, block arguments and attributes.
    /// It is the whole pattern for an op that does not care about its types, such as `arith.select`.
    ///
    /// If a result splits, a new op takes the place of `op`. `None` if a type cannot be converted,
    /// or if it splits where the op has room for only one value.
    pub fn convert_types(&mut self, op: impl Into<Op>) -> Option<()> {
        let op = op.into();
        let converter = self.types?;
        if let Some(obstacle) = converter.obstacle(op, self) {
            return self.decline(op, obstacle);
        }
        let Some(changed) = self.with_converted_operands(op) else {
            return self.decline(op, "it has no room for the parts of an operand");
        };
        let changed = changed.with_attributes(&converted_attributes(op, converter, self)?);
        let results = self
            .results(op)
            .iter()
            .map(|&it| converter.parts(self.type_of(it)).ok());
        let results: Vec<&[Type]> = results.collect::<Option<_>>()?;

        let op = if results.iter().all(|parts| parts.len() == 1) {
            self.update(op, changed);
            for result in self.results(op).to_vec() {
                self.at(InsertPoint::After(op), |rw| rw.retype_value(result));
            }
            op
        } else {
            let Some(changed) = changed.with_result_parts(&results) else {
                return self.decline(op, "it has no room for the parts of a result");
            };
            let new = self.at(InsertPoint::Before(op), |rw| rw.rebuild(op, changed));
            let parts = self.results(new).to_vec();
            self.replace_by_parts(op, &parts);
            new
        };
        for block in blocks_in(op, self).collect::<Vec<_>>() {
            self.convert_arguments(block);
        }
        // The driver has converted the operands, and keeps them so only for a pattern that edits.
        self.log.edits += 1;
        Some(())
    }

    fn with_converted_operands(&mut self, op: Op) -> Option<NewOp> {
        let operands = self.operands(op).to_vec();
        let parts: Vec<Vec<Value>> = operands
            .into_iter()
            .map(|value| self.converted_operand(value))
            .collect();
        let has_split = parts.iter().any(|parts| parts.len() != 1);
        let Some(branch) = self.interface::<dyn Branch>(op).filter(|_| has_split) else {
            return self.blueprint(op).with_operand_parts(&parts);
        };

        // A branch may record how many operands each successor gets, so it is asked to do this.
        let ranges: Vec<_> = (0..self.successors(op).len())
            .map(|index| branch.forwarded(index))
            .collect();
        let forwarded_parts: usize = ranges
            .iter()
            .map(|range| parts[range.clone()].concat().len())
            .sum();
        let forwarded_count: usize = ranges.iter().map(|range| range.len()).sum();
        let others_are_whole =
            parts.concat().len() - forwarded_parts == parts.len() - forwarded_count;
        let arguments: Vec<_> = ranges
            .into_iter()
            .map(|range| parts[range].concat())
            .collect();
        others_are_whole.then(|| branch.with_forwarded(self, op, &arguments))
    }

    /// The driver has converted the operands that stay one value, and that must not happen twice.
    fn converted_operand(&mut self, value: Value) -> Vec<Value> {
        if self.converted_types(self.type_of(value)).len() == 1 {
            vec![value]
        } else {
            self.parts(value)
        }
    }
}

/// The properties and attributes of `op` that change.
fn converted_attributes(
    op: Op,
    converter: &TypeConverter,
    body: &Body,
) -> Option<Vec<NamedAttribute>> {
    let (arguments, results) = if let Some(function) = body.interface::<dyn FunctionLike>(op) {
        (
            function.signature().inputs.clone(),
            function.signature().results.clone(),
        )
    } else if let Some(call) = body.interface::<dyn CallLike>(op) {
        (
            body.types_of(call.arguments()),
            body.types_of(body.results(op)),
        )
    } else {
        Default::default()
    };
    let mut changed = Vec::new();
    for (name, old) in body.named_attributes(op) {
        let mut new = converter.convert_attribute(old).ok()?;
        if name == Ident::new("arg_attrs") {
            new = for_each_part(new, &arguments, converter);
        } else if name == Ident::new("res_attrs") {
            new = for_each_part(new, &results, converter);
        }
        changed.extend((new != old).then_some((name, new)));
    }
    Some(changed)
}

/// If `list` has an entry for each of `types`, it has that for each of their parts.
fn for_each_part(list: Attribute, types: &[Type], converter: &TypeConverter) -> Attribute {
    let Some(entries) = list
        .as_array()
        .filter(|entries| entries.len() == types.len())
    else {
        return list;
    };
    let count = |&ty| converter.parts(ty).map_or(1, <[Type]>::len);
    let repeated = entries
        .iter()
        .zip(types)
        .flat_map(|(&entry, ty)| std::iter::repeat_n(entry, count(ty)));
    Attribute::array(repeated)
}
