//! Calls of intrinsics, and their declarations.

use laminir::prelude::*;
use laminir_llvm::{self as llvm, StructType};

use crate::function::Code;
use crate::instructions::flags;
use crate::text::{identifier, put, write_number};
use crate::types::{mangled, with_ellipsis};

/// How an op calls its intrinsic.
struct Form {
    /// The name after `llvm.`.
    name: &'static str,
    /// The types that are added to the name: a digit for an operand, `r` for the result, `R` for the
    /// fields of that, and `l` for the property `len`.
    overloads: &'static str,
    /// The arguments that are not operands, each with its position: a property, or else the text itself.
    extras: &'static [(usize, &'static str)],
}

fn form(op: &'static str) -> Form {
    let (name, overloads, extras): (_, _, &[_]) = match op {
        "abs" => (op, "r", &[(1, "is_int_min_poison")]),
        "ctlz" | "cttz" => (op, "r", &[(1, "is_zero_poison")]),
        "is.fpclass" => (op, "0", &[(1, "bit")]),
        "scmp" | "ucmp" | "lround" | "llround" | "lrint" | "llrint" | "get.active.lane.mask" => {
            (op, "r0", &[])
        }
        "powi" | "ldexp" | "ptrmask" => (op, "01", &[]),
        "frexp" => (op, "R", &[]),
        "memcpy" | "memmove" => (op, "012", &[(3, "isVolatile")]),
        "memcpy.inline" => (op, "01l", &[(2, "len"), (3, "isVolatile")]),
        "memset" => (op, "02", &[(3, "isVolatile")]),
        "memset.inline" => (op, "0l", &[(2, "len"), (3, "isVolatile")]),
        "prefetch" => (op, "0", &[(1, "rw"), (2, "hint"), (3, "cache")]),
        "lifetime.start" | "lifetime.end" => (op, "0", &[(0, "i64 -1")]),
        "invariant.start" => (op, "0", &[(0, "size")]),
        "invariant.end" => (op, "1", &[(1, "size")]),
        "masked.load" | "masked.gather" => (op, "r0", &[(1, "alignment")]),
        "masked.store" | "masked.scatter" => (op, "01", &[(2, "alignment")]),
        "vector.reduce.fadd" | "vector.reduce.fmul" => (op, "1", &[]),
        "vector.insert" => (op, "r1", &[(2, "pos")]),
        "vector.extract" => (op, "r0", &[(1, "pos")]),
        "matrix.column.major.load" => (op, "r1", &[(2, "isVolatile"), (3, "rows"), (4, "columns")]),
        "matrix.column.major.store" => {
            (op, "02", &[(3, "isVolatile"), (4, "rows"), (5, "columns")])
        }
        "matrix.multiply" => (
            op,
            "r01",
            &[(2, "lhs_rows"), (3, "lhs_columns"), (4, "rhs_columns")],
        ),
        "matrix.transpose" => (op, "r", &[(1, "rows"), (2, "columns")]),
        "expect.with.probability" => (op, "r", &[(2, "prob")]),
        "ubsantrap" => (op, "", &[(0, "failureKind")]),
        "var.annotation" | "ptr.annotation" | "annotation" => (op, "01", &[]),
        "stacksave" | "stackrestore" | "assume" | "trap" | "debugtrap" | "eh.typeid.for" => {
            (op, "", &[])
        }
        "vastart" => ("va_start", "", &[]),
        "vaend" => ("va_end", "", &[]),
        "vacopy" => ("va_copy", "", &[]),
        "stepvector" => ("experimental.stepvector", "r", &[]),
        "vector.interleave2" => ("experimental.vector.interleave2", "r", &[]),
        "vector.deinterleave2" => ("experimental.vector.deinterleave2", "0", &[]),
        "sincos" | "is.constant" | "masked.compressstore" => (op, "0", &[]),
        "vp.select" | "vp.merge" => (op, "1", &[]),
        "vp.store" => (op, "01", &[]),
        "experimental.vp.strided.load" => (op, "r01", &[]),
        "experimental.vp.strided.store" => (op, "012", &[]),
        "vp.load" | "vp.trunc" | "vp.zext" | "vp.sext" | "vp.fptrunc" | "vp.fpext"
        | "vp.fptoui" | "vp.fptosi" | "vp.uitofp" | "vp.sitofp" | "vp.ptrtoint" | "vp.inttoptr" => {
            (op, "r0", &[])
        }
        _ if op.starts_with("vp.reduce.") => (op, "1", &[]),
        _ if op.starts_with("vector.reduce.") || op.ends_with(".with.overflow") => (op, "0", &[]),
        _ => (op, "r", &[]),
    };
    Form {
        name,
        overloads,
        extras,
    }
}

/// The intrinsics that take any further arguments, with the number of those that they always take.
const VARIADIC: [(&str, usize); 4] = [
    ("llvm.localescape", 0),
    ("llvm.fake.use", 0),
    ("llvm.experimental.guard", 1),
    ("llvm.experimental.stackmap", 2),
];

/// The type of an argument, and all its text.
type Argument = (String, String);

impl Code<'_, '_> {
    /// The call for an op `llvm.intr.{name}`, if it needs one.
    pub fn intrinsic(&mut self, op: Op, name: &'static str) -> Result<Option<String>, String> {
        let body = self.body;
        if name.starts_with("dbg.") || body.is::<llvm::NoAliasScopeDecl>(op) {
            return self.metadata_intrinsic(op, name);
        }
        if let Some(copy) = body.cast::<llvm::SsaCopy>(op) {
            return Ok(Some(format!(
                "select i1 true, {}",
                self.typed_list(&[copy.value; 2])?
            )));
        }
        let assumption = body.cast::<llvm::Assume>(op);
        let operands = if assumption.is_some() {
            &body.operands(op)[..1]
        } else {
            body.operands(op)
        };
        let mut arguments = self.typed_arguments(op, operands)?;
        if matches!(name, "masked.load" | "masked.gather") && operands.len() == 2 {
            let ty = self.result_type(op)?;
            arguments.push((ty.clone(), ty + " poison"));
        }

        let form = form(name);
        for &(position, extra) in form.extras {
            arguments.insert(position, self.extra_argument(op, extra)?);
        }
        let mut call = self.intrinsic_call(op, full_name(body, op, &form), &arguments)?;
        if let Some(it) = assumption {
            call += &self.bundles(&it.bundle_operands, it.bundle_sizes, it.bundle_tags)?;
        }
        Ok(Some(call))
    }

    pub fn named_intrinsic(&mut self, call: &View<llvm::CallIntrinsic>) -> Result<String, String> {
        let arguments = self.typed_arguments(call.id, &call.arguments)?;
        let bundles = self.bundles(&call.bundle_operands, call.bundle_sizes, call.bundle_tags)?;
        Ok(self.intrinsic_call(call.id, call.name.into(), &arguments)? + &bundles)
    }

    /// Without a function of the source around it, debug information has no place.
    fn metadata_intrinsic(&mut self, op: Op, name: &str) -> Result<Option<String>, String> {
        let body = self.body;
        if name.starts_with("dbg.") && !self.subprogram.is_some_and(|it| it.is_of_source()) {
            return Ok(None);
        }
        let mut texts = Vec::new();
        for &operand in body.operands(op) {
            texts.push(self.typed(operand)?);
        }
        for &record in body.properties(op).iter().flatten() {
            texts.push(match body.is::<llvm::NoAliasScopeDecl>(op) {
                true => self.writer.metadata.records(&[record]).to_string(),
                false => self.writer.field_value("", record),
            });
        }
        let arguments: Vec<_> = texts
            .iter()
            .map(|text| ("metadata".into(), format!("metadata {text}")))
            .collect();
        self.intrinsic_call(op, format!("llvm.{name}"), &arguments)
            .map(Some)
    }

    fn typed_arguments(&mut self, op: Op, values: &[Value]) -> Result<Vec<Argument>, String> {
        let texts = self.arguments(op, values)?;
        let typed = |(&value, text)| Ok((self.type_of(value)?.to_string(), text));
        values.iter().zip(texts).map(typed).collect()
    }

    fn extra_argument(&mut self, op: Op, extra: &str) -> Result<Argument, String> {
        let Some(mut value) = self.body.attribute(op, extra) else {
            return Ok((
                extra.split(' ').next().unwrap_or_default().into(),
                extra.into(),
            ));
        };
        if extra == "alignment" {
            let bytes = crate::attributes::alignment(value.as_i64().unwrap_or(0).max(1))?;
            value = i32::encode(bytes as i32);
        }
        let (Some(ty), Some(number)) = (value.ty(), Number::of_constant(value, 0)) else {
            return Err(format!("needs a number for '{extra}'"));
        };
        let ty = self.writer.types.text(ty)?.to_string();
        let mut text = format!("{ty} ");
        write_number(&mut text, &number);
        Ok((ty, text))
    }

    fn intrinsic_call(
        &mut self,
        op: Op,
        mut name: String,
        arguments: &[Argument],
    ) -> Result<String, String> {
        let (types, texts): (Vec<_>, Vec<_>) = arguments.iter().cloned().unzip();
        let fixed = VARIADIC
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1);
        let parameters = match fixed.and_then(|count| types.get(..count)) {
            Some(fixed) => with_ellipsis(fixed.join(", "), true),
            None => types.join(", "),
        };
        let signature = (self.result_type(op)?, parameters);
        // One name with two signatures is overloaded, and LLVM then corrects what follows it.
        let declared = &mut self.writer.intrinsics;
        while *declared
            .entry(name.clone())
            .or_insert_with(|| signature.clone())
            != signature
        {
            name += ".t";
        }
        let head = flags(self.body, op) + &self.result_attributes(op)?;
        let (result, parameters) = signature;
        let ty = if fixed.is_some() {
            format!("{result} ({parameters})")
        } else {
            result
        };
        Ok(format!(
            "call{head} {ty} {}({})",
            identifier('@', &name),
            texts.join(", ")
        ))
    }
}

fn full_name(body: &Body, op: Op, form: &Form) -> String {
    let mut name = format!("llvm.{}", form.name);
    let result = || body.type_of(body.result(op));
    for letter in form.overloads.chars() {
        let types = match letter.to_digit(10) {
            Some(position) => vec![body.type_of(body.operands(op)[position as usize])],
            None if letter == 'l' => body
                .attribute(op, "len")
                .and_then(Attribute::ty)
                .into_iter()
                .collect(),
            None if letter == 'R' => result()
                .get::<StructType>()
                .map_or(Vec::new(), |it| it.fields().to_vec()),
            None => vec![result()],
        };
        types
            .into_iter()
            .for_each(|ty| put!(name, ".{}", mangled(ty)));
    }
    name
}
