//! The handles for what a rule works out.

use laminir::__private::Arity;
use laminir::rule::{Expr, Item, Part, Variable};
use laminir::*;

use super::draft::{Handle, Sort};
use super::matching::is_always_there;
use super::{Exporter, Obstacle};
use crate::natives::PREFIX;

impl Exporter<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> Result<Handle, Obstacle> {
        match expr {
            _ if let Some(ty) = self.matched_type(expr) => Ok(ty),
            Expr::Variable(variable) => Ok(self.handles[variable]),
            Expr::Known(item) => self.item(item),
            Expr::Part(op, part) => self.part(*op, self.as_matched(*op, *part)),
            Expr::List(_) => Err("it passes a list to a function"),
            Expr::Call(function, arguments) => {
                let arguments = self.expressions(arguments)?;
                let is_type = matches!(function.name(), "type_of" | "element");
                let sort = if is_type { Sort::Type } else { Sort::Attribute };
                Ok(self.call(function.name(), &arguments, sort))
            }
        }
    }

    pub(super) fn expressions(&mut self, all: &[Expr]) -> Result<Vec<Handle>, Obstacle> {
        all.iter().map(|expr| self.expression(expr)).collect()
    }

    /// If `expr` is the type of a value: a handle for it that needs no call.
    pub(super) fn matched_type(&mut self, expr: &Expr) -> Option<Handle> {
        let Expr::Call(function, arguments) = expr else {
            return None;
        };
        require(function.name() == "type_of")?;
        let ty = match arguments[0] {
            Expr::Variable(op) if self.ops.contains_key(&op) => {
                require(self.ops[&op].kind.0.results.len() == 1)?;
                self.result_type(op, 0)
            }
            Expr::Variable(value) => self.draft.type_of(*self.handles.get(&value)?),
            Expr::Part(op, Part::Result(0)) => self.result_type(op, 0),
            Expr::Part(op, Part::Field(FieldPlace::Result(index))) => self.result_type(op, index),
            Expr::Part(op, part @ Part::Field(FieldPlace::Operand(_))) => {
                let operand = self.part(op, self.as_matched(op, part)).ok()?;
                self.draft.type_of(operand)
            }
            _ => None,
        };
        ty.filter(|ty| ty.sort == Sort::Type)
    }

    fn result_type(&mut self, op: Variable, index: u8) -> Option<Handle> {
        let types = &self.draft.operation_at(self.ops[&op].line).result_types;
        types.get(usize::from(index)).copied()
    }

    fn as_matched(&self, op: Variable, part: Part) -> Part {
        if self.ops[&op].is_swapped {
            part.swapped()
        } else {
            part
        }
    }

    pub(super) fn item(&mut self, item: &Item) -> Result<Handle, Obstacle> {
        let number = match *item {
            Item::Type(ty) => return Ok(self.draft.define(Sort::Type, &format!("type : {ty}"))),
            Item::Attribute(attribute) => return Ok(self.attribute(attribute)),
            Item::Integer(value) => Attribute::integer(Type::I64, value),
            Item::Float(value) => Attribute::float(Type::F64, value.into()),
            Item::Truth(holds) => Attribute::bool(holds),
            _ => return Err("it has a constant that PDL cannot hold"),
        };
        let typed = self.attribute(number);
        Ok(self.call("number", &[typed], Sort::Attribute))
    }

    pub(super) fn attribute(&mut self, attribute: Attribute) -> Handle {
        self.draft
            .define(Sort::Attribute, &format!("attribute = {attribute}"))
    }

    /// A declared field of an op that is matched or built.
    pub(super) fn part(&mut self, op: Variable, part: Part) -> Result<Handle, Obstacle> {
        if let Some(&(_, handle)) = self.ops[&op].parts.iter().find(|known| known.0 == part) {
            return Ok(handle);
        }
        let handle = match part {
            Part::Field(FieldPlace::Result(index)) => self.result(op, index),
            Part::Field(FieldPlace::Property(slot)) => self.property(op, slot),
            _ => return Err("PDL has no handle for a block, a region or an operand of a new op"),
        };
        let known = self.ops.get_mut(&op).expect("it was looked up above");
        known.parts.push((part, handle));
        Ok(handle)
    }

    fn result(&mut self, op: Variable, index: u8) -> Handle {
        let fields = &self.ops[&op].kind.0.results[..=usize::from(index)];
        let ty = self.result_type(op, index);
        let is_one = fields[usize::from(index)].arity == Arity::One
            || ty.is_some_and(|ty| ty.sort == Sort::Type);
        let is_at_fixed_place = fields
            .iter()
            .rev()
            .skip(1)
            .all(|field| field.arity == Arity::One);

        let parent = self.draft.name(self.handles[&op]);
        let sort = if is_one { Sort::Value } else { Sort::Values };
        let text = if is_one && is_at_fixed_place {
            format!("result {index} of {parent}")
        } else {
            format!("results {index} of {parent} -> {}", sort.spelling())
        };
        let handle = self.draft.define(sort, &text);
        self.draft.set_type(handle, ty);
        handle
    }

    fn property(&mut self, op: Variable, slot: u8) -> Handle {
        let known = &self.ops[&op];
        let name = known.kind.0.properties[usize::from(slot)].name;
        if is_always_there(known.kind, slot) && self.draft.is_matching_line(known.line) {
            let handle = self.draft.unknown(Sort::Attribute, name);
            self.draft
                .operation_at(known.line)
                .attributes
                .push((name, handle));
            return handle;
        }
        let name = self.attribute(Attribute::string(name));
        self.call("attribute", &[self.handles[&op], name], Sort::Attribute)
    }

    pub(super) fn call(&mut self, function: &str, arguments: &[Handle], result: Sort) -> Handle {
        let text = format!(
            "{} : {}",
            self.call_text(function, arguments),
            result.spelling()
        );
        self.draft.define(result, &text)
    }

    /// Lets the pattern match only if `function` gives true.
    pub(super) fn require(&mut self, function: &str, arguments: &[Handle]) {
        self.draft.statement(self.call_text(function, arguments));
    }

    fn call_text(&self, function: &str, arguments: &[Handle]) -> String {
        let op = if self.draft.is_rewriting() {
            "apply_native_rewrite"
        } else {
            "apply_native_constraint"
        };
        let mut text = format!("{op} \"{PREFIX}{function}\"");
        if !arguments.is_empty() {
            text += &format!("({})", self.draft.typed_list(arguments));
        }
        text
    }
}
