//! Calls of functions and of inline assembly.

use laminir::prelude::*;
use laminir_llvm::{self as llvm, AsmDialect, TailCallKind};

use crate::attributes;
use crate::function::Code;
use crate::instructions::flags;
use crate::text::{flag, quoted, symbol};

fn tail(kind: TailCallKind) -> String {
    if kind == TailCallKind::None {
        String::new()
    } else {
        format!("{kind} ")
    }
}

impl Code<'_, '_> {
    pub fn call(&mut self, call: &View<llvm::Call>) -> Result<String, String> {
        let body = self.body;
        let mut middle =
            self.callee_and_arguments(call.id, call.callee, &call.operands, call.variadic_type)?;
        // Such a call passes on the further arguments of its own function.
        let is_in_variadic = body
            .cast::<llvm::Func>(body.root())
            .is_some_and(|it| it.ty().is_variadic);
        if call.tail == TailCallKind::MustTail && is_in_variadic {
            middle.pop();
            middle += if call.arguments().is_empty() {
                "...)"
            } else {
                ", ...)"
            };
        }
        Ok(format!(
            "{}call{}{}{middle}{}{}",
            tail(call.tail),
            flags(body, call.id),
            attributes::convention(call.convention),
            attributes::of_function(body, call.id)?,
            self.bundles(&call.bundle_operands, call.bundle_sizes, call.bundle_tags)?,
        ))
    }

    pub fn invoke(&mut self, invoke: &View<llvm::Invoke>) -> Result<String, String> {
        Ok(format!(
            "invoke{}{}{} to {} unwind {}",
            attributes::convention(invoke.convention),
            self.callee_and_arguments(
                invoke.id,
                invoke.callee,
                &invoke.operands,
                invoke.variadic_type
            )?,
            self.bundles(
                &invoke.bundle_operands,
                invoke.bundle_sizes,
                invoke.bundle_tags
            )?,
            self.label(invoke.id, 0),
            self.label(invoke.id, 1),
        ))
    }

    /// ` signext i8 @f(i32 %v1)`.
    fn callee_and_arguments(
        &mut self,
        op: Op,
        name: Option<Ident>,
        operands: &[Value],
        variadic_type: Option<Type>,
    ) -> Result<String, String> {
        let (callee, arguments) = match name {
            Some(name) => (symbol(name), operands),
            None => (self.value(operands[0]).to_string(), &operands[1..]),
        };
        let ty = match variadic_type {
            Some(ty) => self.writer.types.text(ty)?.to_string(),
            None => self.result_type(op)?,
        };
        Ok(format!(
            "{} {ty} {callee}({})",
            self.result_attributes(op)?,
            self.arguments(op, arguments)?.join(", ")
        ))
    }

    pub fn result_type(&mut self, op: Op) -> Result<String, String> {
        match self.body.results(op).first() {
            Some(&result) => Ok(self.type_of(result)?.to_string()),
            None => Ok("void".into()),
        }
    }

    pub fn result_attributes(&mut self, op: Op) -> Result<String, String> {
        let all = self
            .body
            .attribute(op, "res_attrs")
            .and_then(Attribute::as_array);
        attributes::of_parameter(all, 0, &mut self.writer.types)
    }

    /// Each of `values` with its type, and the attributes that `op` has for its position.
    pub fn arguments(&mut self, op: Op, values: &[Value]) -> Result<Vec<String>, String> {
        let all = self
            .body
            .attribute(op, "arg_attrs")
            .and_then(Attribute::as_array);
        let mut texts = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            let attributes = attributes::of_parameter(all, index, &mut self.writer.types)?;
            texts.push(format!(
                "{}{attributes} {}",
                self.type_of(value)?,
                self.value(value)
            ));
        }
        Ok(texts)
    }

    /// ` [ "tag"(i32 %v1) ]`.
    pub fn bundles(
        &mut self,
        mut values: &[Value],
        sizes: &[i32],
        tags: Option<&[Attribute]>,
    ) -> Result<String, String> {
        let mut bundles = Vec::new();
        for (&size, tag) in sizes.iter().zip(tags.unwrap_or_default()) {
            let own = values.split_off(..size as usize).unwrap_or_default();
            bundles.push(format!(
                "{}({})",
                quoted(tag.as_bytes().unwrap_or_default()),
                self.typed_list(own)?
            ));
        }
        Ok(flag(
            !bundles.is_empty(),
            &format!("[ {} ]", bundles.join(", ")),
        ))
    }

    pub fn assembly(&mut self, assembly: &View<llvm::InlineAsm>) -> Result<String, String> {
        let mut arguments = Vec::new();
        for (index, &value) in assembly.arguments.iter().enumerate() {
            let entries = assembly
                .operand_attrs
                .and_then(|all| all.get(index)?.as_dictionary());
            let element = entries
                .unwrap_or_default()
                .iter()
                .find(|entry| entry.0.as_str().ends_with("elementtype"));
            let element = element
                .and_then(|entry| entry.1.as_type())
                .map(|ty| self.writer.types.text(ty));
            let element = element
                .transpose()?
                .map(|ty| format!(" elementtype({ty})"))
                .unwrap_or_default();
            arguments.push(format!(
                "{}{element} {}",
                self.type_of(value)?,
                self.value(value)
            ));
        }
        let keywords = flag(assembly.has_side_effects, "sideeffect")
            + &flag(assembly.is_align_stack, "alignstack")
            + &flag(
                assembly.asm_dialect == Some(AsmDialect::Intel),
                "inteldialect",
            );
        Ok(format!(
            "{}call {} asm{keywords} {}, {}({})",
            tail(assembly.tail_call_kind),
            self.result_type(assembly.id)?,
            quoted(assembly.asm_string),
            quoted(assembly.constraints),
            arguments.join(", "),
        ))
    }
}
