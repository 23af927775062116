//! Functions, and the edges between their blocks.
//!
//! The arguments of a block become `phi`s. Those tell edges apart only by the block that they come
//! from, so a second edge from one block gets a block of its own:
//!
//! ```text
//! llvm.cond_br %c, ^b(%x : i32), ^b(%y : i32)   ==>     br i1 %c, label %b1, label %b0.1
//!                                                     b0.1:
//!                                                       br label %b1
//! ```
//!
//! A block that nothing reaches keeps only its label, since its address may be taken.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use laminir::prelude::*;
use laminir_llvm::metadata::Node;
use laminir_llvm::{self as llvm, Linkage};

use crate::debug::Subprogram;
use crate::metadata::{string, tuple};
use crate::module::{comdat, linkage, mnemonic, unnamed_addr, visibility};
use crate::text::{put, quoted, symbol};
use crate::types::with_ellipsis;
use crate::{Writer, attributes};

/// One way into a block.
struct Edge {
    /// The label of the block that it comes from.
    from: String,
    arguments: Vec<Value>,
}

/// The code of one function, as it is written. Its methods give errors as words that follow the name
/// of an op.
pub(crate) struct Code<'a, 'w> {
    pub writer: &'a mut Writer<'w>,
    pub body: &'a Body,
    pub subprogram: Option<Subprogram>,
    /// The name of each value, or the text of the constant that it is.
    values: HashMap<Value, Rc<str>>,
    numbers: HashMap<Block, usize>,
    /// The edges that have a block of their own, by their op and position.
    detours: HashSet<(Op, usize)>,
    edges: HashMap<Block, Vec<Edge>>,
}

impl Writer<'_> {
    pub(crate) fn function(
        &mut self,
        body: &Body,
        function: &View<llvm::Func>,
        out: &mut String,
    ) -> Result {
        let is_defined = body.entry(function.body).is_some();
        let subprogram = is_defined
            .then(|| self.subprogram(function.name, body.location(function)))
            .flatten();
        let head = self
            .head(body, function, subprogram)
            .map_err(|problem| body.error_at(function, problem))?;
        put!(out, "\n{head}{}\n", if is_defined { " {" } else { "" });
        if !is_defined {
            return Ok(());
        }

        let blocks: Vec<Block> = body.blocks(function.body).collect();
        let mut code = Code {
            writer: self,
            body,
            subprogram,
            values: HashMap::default(),
            numbers: blocks.iter().copied().zip(0..).collect(),
            detours: HashSet::default(),
            edges: HashMap::default(),
        };
        let constants = code.name_values(&blocks)?;
        code.find_edges(blocks[0]);
        for &block in &blocks {
            code.block(block, block == blocks[0], &constants, out)?;
        }
        out.push_str("}\n");
        Ok(())
    }

    fn head(
        &mut self,
        body: &Body,
        function: &View<llvm::Func>,
        subprogram: Option<Subprogram>,
    ) -> Result<String, String> {
        let is_defined = body.entry(function.body).is_some();
        if is_defined && matches!(function.linkage, Linkage::ExternWeak | Linkage::Appending) {
            return Err(format!(
                "has a body, so it cannot have the linkage {}",
                function.linkage
            ));
        }
        let ty = function.ty();
        let mut parameters = Vec::new();
        for (index, &parameter) in ty.parameters.iter().enumerate() {
            let attributes = attributes::of_parameter(function.arg_attrs, index, &mut self.types)?;
            let name = if is_defined {
                format!(" %v{index}")
            } else {
                String::new()
            };
            parameters.push(format!("{}{attributes}{name}", self.types.text(parameter)?));
        }

        let mut out = String::from(if is_defined { "define" } else { "declare" });
        let metadata = self.function_metadata(function)?;
        if !is_defined {
            out += &metadata;
        }
        out += &linkage(function.linkage);
        out += &visibility(
            function.dso_local,
            function.global_visibility,
            function.linkage,
        );
        out += &attributes::convention(function.convention);
        out += &attributes::of_parameter(function.res_attrs, 0, &mut self.types)?;
        let parameters = with_ellipsis(parameters.join(", "), ty.is_variadic);
        put!(
            out,
            " {} {}({parameters})",
            self.types.text(ty.result)?,
            symbol(function.name)
        );

        out += &unnamed_addr(function.unnamed_addr);
        out += &attributes::of_function(body, function.id)?;
        function
            .section
            .iter()
            .for_each(|name| put!(out, " section {}", quoted(name)));
        function
            .comdat
            .iter()
            .for_each(|&path| put!(out, " {}", comdat(path)));
        out += attributes::optional_alignment(function.alignment)?.trim_start_matches(',');
        function
            .garbage_collector
            .iter()
            .for_each(|name| put!(out, " gc {}", quoted(name)));
        if is_defined {
            if let Some(name) = function.personality {
                put!(
                    out,
                    " personality ptr {}",
                    self.content(&llvm::Content::Address(name), llvm::ptr())?
                );
            }
            subprogram
                .iter()
                .for_each(|it| put!(out, " !dbg {}", it.id));
            out += &metadata;
        }
        Ok(out)
    }

    fn function_metadata(&mut self, function: &llvm::Func) -> Result<String, String> {
        let integers =
            |numbers: &[i32]| tuple(numbers.iter().map(|number| format!("i32 {number}")));
        let entry_count = function
            .function_entry_count
            .map(|count| tuple([string("function_entry_count"), format!("i64 {count}")]));
        let mut type_hint = None;
        if let Some(hint) = function.vec_type_hint.and_then(Node::of)
            && let Some(ty) = hint.get("hint").and_then(Attribute::as_type)
        {
            let is_signed = u8::from(hint.get("is_signed").is_some());
            type_hint = Some(tuple([
                format!("{} undef", self.types.text(ty)?),
                format!("i32 {is_signed}"),
            ]));
        }
        let all = [
            ("prof", entry_count),
            ("vec_type_hint", type_hint),
            (
                "work_group_size_hint",
                function.work_group_size_hint.map(integers),
            ),
            (
                "reqd_work_group_size",
                function.reqd_work_group_size.map(integers),
            ),
            (
                "intel_reqd_sub_group_size",
                function
                    .intel_reqd_sub_group_size
                    .map(|size| integers(&[size])),
            ),
        ];
        let attached = |(kind, text): (&str, Option<String>)| {
            Some(format!(" !{kind} {}", self.metadata.node(text?)))
        };
        Ok(all.into_iter().filter_map(attached).collect())
    }
}

impl Code<'_, '_> {
    /// Names every value, since a block may use one that a later block defines. Returns the ops that
    /// are constants.
    fn name_values(&mut self, blocks: &[Block]) -> Result<HashSet<Op>> {
        let body = self.body;
        let mut constants = HashSet::default();
        let mut names = (0..).map(|number| Rc::<str>::from(format!("%v{number}")));
        for &block in blocks {
            self.values
                .extend(body.arguments(block).iter().copied().zip(&mut names));
            for op in body.ops(block) {
                let refuse = |problem| body.error_at(op, problem);
                mnemonic(body, op).map_err(refuse)?;
                match self.writer.constant(body, op) {
                    Some(text) => {
                        self.values
                            .insert(body.result(op), text.map_err(refuse)?.into());
                        constants.insert(op);
                    }
                    None => self
                        .values
                        .extend(body.results(op).iter().copied().zip(&mut names)),
                }
            }
        }
        Ok(constants)
    }

    /// Gives each block that `entry` leads to its edges.
    fn find_edges(&mut self, entry: Block) {
        let body = self.body;
        let mut pending = vec![entry];
        while let Some(block) = pending.pop() {
            let Some(branch) = body
                .last_op(block)
                .and_then(|end| body.interface::<dyn Branch>(end))
            else {
                continue;
            };
            let mut seen = HashSet::default();
            for (position, &target) in body.successors(branch.id).iter().enumerate() {
                let mut from = format!("b{}", self.numbers[&block]);
                let is_repeated = !seen.insert(target) && !body.arguments(target).is_empty();
                if is_repeated && body.is::<llvm::IndirectBr>(branch.id) {
                    continue;
                }
                if is_repeated {
                    self.detours.insert((branch.id, position));
                    put!(from, ".{position}");
                }
                let edges = self.edges.entry(target).or_default();
                pending.extend(edges.is_empty().then_some(target));
                let arguments = body.operands(branch.id)[branch.forwarded(position)].to_vec();
                edges.push(Edge { from, arguments });
            }
        }
    }

    fn block(
        &mut self,
        block: Block,
        is_entry: bool,
        constants: &HashSet<Op>,
        out: &mut String,
    ) -> Result {
        let body = self.body;
        let number = self.numbers[&block];
        put!(out, "b{number}:\n");
        match self.edges.remove(&block) {
            Some(edges) => self.phis(block, &edges, out)?,
            None if is_entry => {}
            None => {
                out.push_str("  unreachable\n");
                return Ok(());
            }
        }

        for op in body.ops(block).filter(|op| !constants.contains(op)) {
            let Some(instruction) = self
                .instruction(op)
                .map_err(|problem| body.error_at(op, problem))?
            else {
                continue;
            };
            out.push_str("  ");
            if let &[result] = body.results(op)
                && body.type_of(result).get::<llvm::VoidType>().is_none()
            {
                put!(out, "{} = ", self.values[&result]);
            }
            put!(out, "{instruction}{}", self.writer.attachments(body, op));
            if let Some(subprogram) = self.subprogram {
                put!(
                    out,
                    ", !dbg {}",
                    self.writer.location(body.location(op), subprogram)
                );
            }
            out.push('\n');

            for (position, target) in body.successors(op).iter().enumerate() {
                if self.detours.contains(&(op, position)) {
                    put!(
                        out,
                        "b{number}.{position}:\n  br label %b{}\n",
                        self.numbers[target]
                    );
                }
            }
        }
        Ok(())
    }

    fn phis(&mut self, block: Block, edges: &[Edge], out: &mut String) -> Result {
        for (index, &argument) in self.body.arguments(block).iter().enumerate() {
            let refuse = |problem| {
                Diagnostic::error(
                    self.body.value_location(argument),
                    format_args!("this argument {problem}"),
                )
            };
            let ty = self
                .writer
                .types
                .text(self.body.type_of(argument))
                .map_err(refuse)?;
            put!(out, "  {} = phi {ty}", self.values[&argument]);
            for (position, edge) in edges.iter().enumerate() {
                let separator = if position == 0 { "" } else { "," };
                put!(
                    out,
                    "{separator} [ {}, %{} ]",
                    self.values[&edge.arguments[index]],
                    edge.from
                );
            }
            out.push('\n');
        }
        Ok(())
    }

    /// `label %b1`, for successor number `position` of `op`.
    pub fn label(&self, op: Op, position: usize) -> String {
        match self
            .body
            .block_of(op)
            .filter(|_| self.detours.contains(&(op, position)))
        {
            Some(block) => format!("label %b{}.{position}", self.numbers[&block]),
            None => format!(
                "label %b{}",
                self.numbers[&self.body.successors(op)[position]]
            ),
        }
    }

    /// `%v1`, or a constant.
    pub fn value(&self, value: Value) -> Rc<str> {
        self.values[&value].clone()
    }

    pub fn type_of(&mut self, value: Value) -> Result<Rc<str>, String> {
        self.writer.types.text(self.body.type_of(value))
    }

    /// `i32 %v1`.
    pub fn typed(&mut self, value: Value) -> Result<String, String> {
        Ok(format!("{} {}", self.type_of(value)?, self.values[&value]))
    }

    /// `i32 %v1, ptr %v2`.
    pub fn typed_list(&mut self, values: &[Value]) -> Result<String, String> {
        let texts: Result<Vec<_>, _> = values.iter().map(|&value| self.typed(value)).collect();
        Ok(texts?.join(", "))
    }
}
