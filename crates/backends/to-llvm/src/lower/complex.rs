//! A complex number is a struct of its parts.

use laminir::prelude::*;
use laminir_complex::*;

use crate::build::Build;
use crate::constants;

patterns! {
    pub PATTERNS;
    constant;
    create;
    part;
}

fn constant(op: &View<Constant>, rw: &mut Rewriter) -> Option<()> {
    let ty = rw.type_of(op.result);
    let [real, imaginary] = constant_parts(op.value, ty)?.map(constants::scalar);
    let parts = [real?, imaginary?].map(|part| rw.constant_of(part));
    let number = rw.assemble(rw.converted_type(ty), &parts);
    rw.replace(op, number)
}

fn create(op: &View<Create>, rw: &mut Rewriter) -> Option<()> {
    let parts = [op.real, op.imaginary].map(|part| rw.converted(part));
    let number = rw.assemble(rw.converted_type(rw.type_of(op.result)), &parts);
    rw.replace(op, number)
}

fn part(op: &View<PartOp>, rw: &mut Rewriter) -> Option<()> {
    let number = rw.converted(op.operand);
    let part = rw.field(number, &[rw.is::<Im>(op.id).into()]);
    rw.replace(op, part)
}
