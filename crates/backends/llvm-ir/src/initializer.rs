//! The region of a global or an alias, as one constant.
//!
//! LLVM has constant expressions for only a few instructions. So arithmetic is folded here, and
//! `llvm.insertvalue` edits a tree.

use std::rc::Rc;

use foldhash::HashMap;
use laminir::prelude::*;
use laminir_llvm::{self as llvm, Content, GepIndex, Parts};

use crate::Writer;
use crate::constants::check_size;
use crate::instructions::no_wrap;

#[derive(Clone)]
enum Tree {
    Content(Content),
    /// Text, without its type.
    Expression(Rc<str>),
    Parts(Rc<Vec<Tree>>),
}

impl Tree {
    /// The parts of this `ty`, to read or to replace.
    fn parts(&mut self, ty: Type) -> Result<&mut Vec<Tree>, String> {
        if let Self::Content(content) = self {
            check_size(ty)?;
            let part = |index| match &*content {
                Content::Parts(parts) => Ok(Self::Content(parts.get(index)?.1)),
                filler => Ok(Self::Content(filler.clone())),
            };
            let parts: Result<_, String> =
                (0..Parts::count_of(ty).unwrap_or(0)).map(part).collect();
            *self = Self::Parts(Rc::new(parts?));
        }
        match self {
            Self::Parts(parts) if !llvm::is_scalable(ty) => Ok(Rc::make_mut(parts)),
            _ => Err("reaches into a constant whose parts are not known".into()),
        }
    }

    fn at(&mut self, ty: Type, position: &[i64]) -> Result<&mut Tree, String> {
        let [first, rest @ ..] = position else {
            return Ok(self);
        };
        let part = self
            .parts(ty)?
            .get_mut(*first as usize)
            .ok_or("has a position past the end")?;
        part.at(Parts::type_of(ty, *first as u64), rest)
    }
}

struct Evaluation<'a, 'w> {
    writer: &'a mut Writer<'w>,
    body: &'a Body,
    trees: HashMap<Value, Tree>,
    /// What the values that are numbers have been folded to.
    folded: HashMap<Value, Attribute>,
}

impl Writer<'_> {
    /// What `region` returns: its type, and its text without that.
    pub(crate) fn initializer(&mut self, body: &Body, region: Region) -> Result<(Type, String)> {
        let mut evaluation = Evaluation {
            writer: self,
            body,
            trees: HashMap::default(),
            folded: HashMap::default(),
        };
        let block = body.entry(region).expect("the caller has seen a block");
        let end = body.last_op(block).expect("the verifier has seen a return");
        for op in body.ops(block).filter(|&op| op != end) {
            let tree = evaluation
                .evaluate(op)
                .map_err(|problem| body.error_at(op, problem))?;
            evaluation.trees.insert(body.result(op), tree);
        }
        let value = body.operands(end)[0];
        let text = evaluation
            .text(value)
            .map_err(|problem| body.error_at(end, problem))?;
        Ok((body.type_of(value), text))
    }
}

impl Evaluation<'_, '_> {
    fn evaluate(&mut self, op: Op) -> Result<Tree, String> {
        const EXPRESSIONS: [&str; 8] = [
            "add",
            "sub",
            "xor",
            "trunc",
            "bitcast",
            "ptrtoint",
            "inttoptr",
            "addrspacecast",
        ];
        let body = self.body;
        let name = crate::module::mnemonic(body, op)?;
        if let Some(content) = self.writer.content_of(body, op) {
            return content.map(Tree::Content);
        }
        if let Some(text) = self.writer.constant(body, op) {
            return Ok(Tree::Expression(text?.into()));
        }
        if let Some(tree) = self.fold(op).or_else(|| self.edit(op)) {
            return tree;
        }

        let text = match *body.operands(op) {
            _ if let Some(gep) = body.cast::<llvm::Gep>(op) => self.address(&gep)?,
            [input] if EXPRESSIONS.contains(&name) => {
                let to = self.writer.types.text(body.type_of(body.result(op)))?;
                format!("{name} ({} to {to})", self.typed(input)?)
            }
            [lhs, rhs] if EXPRESSIONS.contains(&name) => {
                format!("{name} ({}, {})", self.typed(lhs)?, self.typed(rhs)?)
            }
            _ => return Err("cannot be part of a constant of LLVM with these operands".into()),
        };
        Ok(Tree::Expression(text.into()))
    }

    fn fold(&mut self, op: Op) -> Option<Result<Tree, String>> {
        require(self.body.implements::<dyn Arithmetic>(op))?;
        let known = |value| self.folded.get(&value).copied();
        let result = self.body.result(op);
        let &[Fold::Constant(constant)] = &*Folder::assuming(self.body, &known).fold(op)? else {
            return None;
        };
        self.folded.insert(result, constant);
        Some(Content::of(constant, self.body.type_of(result)).map(Tree::Content))
    }

    /// What an op that reads or replaces a part gives.
    fn edit(&mut self, op: Op) -> Option<Result<Tree, String>> {
        let body = self.body;
        let lane = |position| Some(vec![body.constant_int(position)?]);
        let (whole, position, new) = match () {
            _ if let Some(op) = body.cast::<llvm::InsertValue>(op) => {
                (op.container, op.position.to_vec(), Some(op.value))
            }
            _ if let Some(op) = body.cast::<llvm::ExtractValue>(op) => {
                (op.container, op.position.to_vec(), None)
            }
            _ if let Some(op) = body.cast::<llvm::InsertElement>(op) => {
                (op.vector, lane(op.position)?, Some(op.value))
            }
            _ if let Some(op) = body.cast::<llvm::ExtractElement>(op) => {
                (op.vector, lane(op.position)?, None)
            }
            _ => return None,
        };
        // Taking the tree at its only use lets a chain of insertions edit it in place.
        let mut tree = if body.has_one_use(whole) {
            self.trees.remove(&whole)?
        } else {
            self.trees.get(&whole)?.clone()
        };
        let part = match tree.at(body.type_of(whole), &position) {
            Ok(part) => part,
            Err(problem) => return Some(Err(problem)),
        };
        let Some(new) = new else {
            return Some(Ok(part.clone()));
        };
        *part = self.trees.get(&new)?.clone();
        Some(Ok(tree))
    }

    fn address(&mut self, gep: &llvm::Gep) -> Result<String, String> {
        let mut parts = vec![
            self.writer.types.text(gep.element_type)?.to_string(),
            self.typed(gep.base)?,
        ];
        for index in gep.indices() {
            parts.push(match index {
                GepIndex::Constant(constant) => format!("i32 {constant}"),
                GepIndex::Dynamic(value) => self.typed(value)?,
            });
        }
        Ok(format!(
            "getelementptr{} ({})",
            no_wrap(gep.no_wrap),
            parts.join(", ")
        ))
    }

    fn typed(&mut self, value: Value) -> Result<String, String> {
        const MAX_BYTES: usize = 1 << 20;
        let text = self.text(value)?;
        // An expression that uses its operand twice doubles at each step.
        if text.len() > MAX_BYTES {
            return Err(format!(
                "makes a constant expression of more than {MAX_BYTES} bytes"
            ));
        }
        Ok(format!(
            "{} {text}",
            self.writer.types.text(self.body.type_of(value))?
        ))
    }

    fn text(&mut self, value: Value) -> Result<String, String> {
        let mut out = String::new();
        write_tree(
            self.writer,
            &mut out,
            &self.trees[&value],
            self.body.type_of(value),
        )
        .map(|()| out)
    }
}

fn write_tree(writer: &mut Writer, out: &mut String, tree: &Tree, ty: Type) -> Result<(), String> {
    match tree {
        Tree::Content(content) => out.push_str(&writer.content(content, ty)?),
        Tree::Expression(text) => out.push_str(text),
        Tree::Parts(parts) => writer.write_parts(out, ty, |writer, out, index| {
            write_tree(
                writer,
                out,
                &parts[index as usize],
                Parts::type_of(ty, index),
            )
        })?,
    }
    Ok(())
}
