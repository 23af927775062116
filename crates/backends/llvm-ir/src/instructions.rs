//! The text of each instruction, after the name of its result. Most are named as their ops are.

use laminir::prelude::*;
use laminir_llvm::{
    self as llvm, AtomicOrdering, FastMath, GepIndex, Layout, NoWrap, Overflow, OverflowFlags,
};

use crate::attributes::optional_alignment;
use crate::function::Code;
use crate::module::mnemonic;
use crate::text::{flag, put, quoted, write_number};

/// ` nsw nuw`, ` fast` and the like, from the properties of `op`.
pub(crate) fn flags(body: &Body, op: Op) -> String {
    let mut out = String::new();
    let own = body
        .named_attributes(op)
        .take(body.properties(op).iter().flatten().count());
    for (name, value) in own {
        match name.as_str() {
            "isExact" => out += " exact",
            "isDisjoint" => out += " disjoint",
            "nonNeg" => out += " nneg",
            "overflowFlags" if let Some(flags) = OverflowFlags::decode(value) => {
                out += &flag(flags.contains(Overflow::Nuw), "nuw");
                out += &flag(flags.contains(Overflow::Nsw), "nsw");
            }
            "fastmathFlags" if let Some(flags) = Flags::<FastMath>::decode(value) => {
                // LLVM refuses them on a call or a choice of anything but floats.
                let gives_float = |&result: &Value| llvm::is_float(body.type_of(result).element());
                let is_allowed =
                    body.is::<llvm::FCmp>(op) || body.results(op).iter().any(gives_float);
                if is_allowed && !flags.is_empty() {
                    put!(out, " {}", flags.to_string().replace(',', ""));
                }
            }
            _ => {}
        }
    }
    out
}

pub(crate) fn no_wrap(flags: NoWrap) -> String {
    let signed = if flags.contains(NoWrap::INBOUNDS) {
        "inbounds"
    } else {
        "nusw"
    };
    flag(flags.contains(NoWrap::NUSW), signed) + &flag(flags.contains(NoWrap::NUW), "nuw")
}

/// ` syncscope("agent") acquire`, or nothing if it is not atomic.
fn ordering(scope: Option<&str>, ordering: AtomicOrdering) -> String {
    let scope = scope
        .filter(|name| !name.is_empty())
        .map(|name| format!(" syncscope({})", quoted(name)));
    scope.unwrap_or_default() + &flag(ordering != AtomicOrdering::NotAtomic, &ordering.to_string())
}

impl Code<'_, '_> {
    /// `None` for an op that needs no instruction.
    pub fn instruction(&mut self, op: Op) -> Result<Option<String>, String> {
        let body = self.body;
        let name = mnemonic(body, op)?;
        if let Some(intrinsic) = name.strip_prefix("intr.") {
            return self.intrinsic(op, intrinsic);
        }
        let operands = body.operands(op);
        let flags = flags(body, op);
        Ok(Some(match name {
            "blocktag" => return Ok(None),
            "add" | "sub" | "mul" | "shl" | "sdiv" | "udiv" | "ashr" | "lshr" | "srem" | "urem"
            | "and" | "or" | "xor" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                format!(
                    "{name}{flags} {}, {}",
                    self.typed(operands[0])?,
                    self.value(operands[1])
                )
            }
            "icmp" | "fcmp" => {
                let on_integers = body
                    .cast::<llvm::ICmp>(op)
                    .map(|it| it.predicate.to_string());
                let on_floats = || {
                    body.cast::<llvm::FCmp>(op)
                        .map(|it| it.predicate.to_string())
                };
                let predicate = on_integers.or_else(on_floats).unwrap_or_default();
                format!(
                    "{name}{flags} {predicate} {}, {}",
                    self.typed(operands[0])?,
                    self.value(operands[1])
                )
            }
            "fneg" | "freeze" | "select" | "extractelement" | "insertelement" | "resume" => {
                format!("{name}{flags} {}", self.typed_list(operands)?)
            }
            "addrspacecast" if body.type_of(operands[0]) == body.type_of(body.result(op)) => {
                format!(
                    "bitcast {} to {}",
                    self.typed(operands[0])?,
                    self.type_of(operands[0])?
                )
            }
            "sext" | "zext" | "trunc" | "sitofp" | "uitofp" | "fptosi" | "fptoui" | "fpext"
            | "fptrunc" | "bitcast" | "addrspacecast" | "ptrtoint" | "inttoptr" => {
                format!(
                    "{name}{flags} {} to {}",
                    self.typed(operands[0])?,
                    self.type_of(body.result(op))?
                )
            }
            "extractvalue" | "insertvalue" => {
                let position = body
                    .attribute(op, "position")
                    .and_then(<[i64]>::decode)
                    .unwrap_or_default();
                let mut text = format!("{name} {}", self.typed_list(operands)?);
                position.iter().for_each(|index| put!(text, ", {index}"));
                require(!position.is_empty()).ok_or("needs a position that is not empty")?;
                text
            }
            "va_arg" => format!(
                "va_arg {}, {}",
                self.typed(operands[0])?,
                self.type_of(body.result(op))?
            ),
            "unreachable" => name.into(),
            "return" if operands.is_empty() => "ret void".into(),
            "return" => format!("ret {}", self.typed(operands[0])?),
            "br" => format!("br {}", self.label(op, 0)),
            "cond_br" => format!(
                "br {}, {}, {}",
                self.typed(operands[0])?,
                self.label(op, 0),
                self.label(op, 1)
            ),
            _ => self.declared_instruction(op)?,
        }))
    }

    /// The instructions whose text needs their fields.
    fn declared_instruction(&mut self, op: Op) -> Result<String, String> {
        let body = self.body;
        match () {
            _ if let Some(load) = body.cast::<llvm::Load>(op) => {
                let access = flag(load.ordering != AtomicOrdering::NotAtomic, "atomic")
                    + &flag(load.is_volatile, "volatile");
                let rest =
                    ordering(load.syncscope, load.ordering) + &optional_alignment(load.alignment)?;
                Ok(format!(
                    "load{access} {}, {}{rest}",
                    self.type_of(load.result)?,
                    self.typed(load.address)?
                ))
            }
            _ if let Some(store) = body.cast::<llvm::Store>(op) => {
                let access = flag(store.ordering != AtomicOrdering::NotAtomic, "atomic")
                    + &flag(store.is_volatile, "volatile");
                let rest = ordering(store.syncscope, store.ordering)
                    + &optional_alignment(store.alignment)?;
                Ok(format!(
                    "store{access} {}{rest}",
                    self.typed_list(&[store.value, store.address])?
                ))
            }
            _ if let Some(gep) = body.cast::<llvm::Gep>(op) => self.address(&gep),
            _ if let Some(call) = body.cast::<llvm::Call>(op) => self.call(&call),
            _ if let Some(alloca) = body.cast::<llvm::Alloca>(op) => self.alloca(&alloca),
            _ if let Some(shuffle) = body.cast::<llvm::ShuffleVector>(op) => self.shuffle(&shuffle),
            _ if let Some(switch) = body.cast::<llvm::Switch>(op) => self.switch(&switch),
            _ if let Some(update) = body.cast::<llvm::AtomicRmw>(op) => {
                let kind = update.kind.to_string().trim_start_matches('_').to_owned();
                let rest = ordering(update.syncscope, update.ordering)
                    + &optional_alignment(update.alignment)?;
                Ok(format!(
                    "atomicrmw{} {kind} {}{rest}",
                    flag(update.is_volatile, "volatile"),
                    self.typed_list(body.operands(op))?
                ))
            }
            _ if let Some(exchange) = body.cast::<llvm::AtomicCmpXchg>(op) => {
                let access = flag(exchange.weak, "weak") + &flag(exchange.is_volatile, "volatile");
                let orderings = ordering(exchange.syncscope, exchange.success_ordering)
                    + &ordering(None, exchange.failure_ordering);
                let rest = orderings + &optional_alignment(exchange.alignment)?;
                Ok(format!(
                    "cmpxchg{access} {}{rest}",
                    self.typed_list(body.operands(op))?
                ))
            }
            _ if let Some(fence) = body.cast::<llvm::Fence>(op) => Ok(format!(
                "fence{}",
                ordering(fence.syncscope, fence.ordering)
            )),
            _ if let Some(branch) = body.cast::<llvm::IndirectBr>(op) => {
                let mut seen = foldhash::HashSet::default();
                let firsts =
                    (0..branch.dests.len()).filter(|&position| seen.insert(branch.dests[position]));
                let labels: Vec<_> = firsts.map(|position| self.label(op, position)).collect();
                Ok(format!(
                    "indirectbr {}, [{}]",
                    self.typed(branch.address)?,
                    labels.join(", ")
                ))
            }
            _ if let Some(invoke) = body.cast::<llvm::Invoke>(op) => self.invoke(&invoke),
            _ if let Some(pad) = body.cast::<llvm::Landingpad>(op) => self.landingpad(&pad),
            _ if let Some(call) = body.cast::<llvm::CallIntrinsic>(op) => {
                self.named_intrinsic(&call)
            }
            _ if let Some(assembly) = body.cast::<llvm::InlineAsm>(op) => self.assembly(&assembly),
            _ => Err("cannot be inside a function of LLVM".into()),
        }
    }

    fn address(&mut self, gep: &llvm::Gep) -> Result<String, String> {
        let body = self.body;
        let mut operands = [gep.base]
            .into_iter()
            .chain(gep.dynamic_indices.iter().copied())
            .map(|it| body.type_of(it));
        let pointer = body.type_of(gep.base).element();
        let wanted = operands
            .find(|ty| ty.is_shaped())
            .map_or(pointer, |vector| vector.with_element(pointer));
        if wanted != body.type_of(gep.result) {
            return Err(format!(
                "gives a {wanted} in LLVM, not a {}",
                body.type_of(gep.result)
            ));
        }

        let element = self.writer.types.text(gep.element_type)?;
        let mut text = format!(
            "getelementptr{} {element}, {}",
            no_wrap(gep.no_wrap),
            self.typed(gep.base)?
        );
        for index in gep.indices() {
            match index {
                GepIndex::Constant(constant) => put!(text, ", i32 {constant}"),
                GepIndex::Dynamic(value) => put!(text, ", {}", self.typed(value)?),
            }
        }
        Ok(text)
    }

    fn alloca(&mut self, alloca: &llvm::Alloca) -> Result<String, String> {
        let element = self.writer.types.text(alloca.element_type)?;
        // A reader that is not told the target would align an `i128` to 8, and later use it as if to 16.
        let natural = Layout::of(alloca.element_type).map(|layout| layout.alignment as i64);
        let alignment =
            optional_alignment(alloca.alignment.filter(|&bytes| bytes != 0).or(natural))?;
        let mut text = format!(
            "alloca{} {element}, {}{alignment}",
            flag(alloca.inalloca, "inalloca"),
            self.typed(alloca.count)?
        );
        match self.body.type_of(alloca.result).get::<llvm::PointerType>() {
            Some(pointer) if pointer.address_space != 0 => {
                put!(text, ", addrspace({})", pointer.address_space)
            }
            _ => {}
        }
        Ok(text)
    }

    fn shuffle(&mut self, shuffle: &llvm::ShuffleVector) -> Result<String, String> {
        let mask_type = self
            .writer
            .types
            .text(self.body.type_of(shuffle.result).with_element(Type::I32))?;
        let lane = |&lane: &i32| {
            if lane < 0 {
                "i32 poison".into()
            } else {
                format!("i32 {lane}")
            }
        };
        let mask = match shuffle.mask.iter().all(|&lane| lane == 0) {
            true => "zeroinitializer".into(),
            false => format!(
                "<{}>",
                shuffle.mask.iter().map(lane).collect::<Vec<_>>().join(", ")
            ),
        };
        Ok(format!(
            "shufflevector {}, {mask_type} {mask}",
            self.typed_list(&[shuffle.first, shuffle.second])?
        ))
    }

    fn switch(&mut self, switch: &View<llvm::Switch>) -> Result<String, String> {
        let ty = self.type_of(switch.value)?;
        let mut text = format!(
            "switch {}, {} [",
            self.typed(switch.value)?,
            self.label(switch.id, 0)
        );
        let mut seen = foldhash::HashSet::default();
        for (position, (value, ..)) in switch.cases().into_iter().enumerate() {
            if !seen.insert(value.clone()) {
                return Err(format!("has the case {value} twice"));
            }
            put!(text, "\n    {ty} ");
            write_number(&mut text, &value.into());
            put!(text, ", {}", self.label(switch.id, position + 1));
        }
        Ok(text + "\n  ]")
    }

    fn landingpad(&mut self, pad: &llvm::Landingpad) -> Result<String, String> {
        let mut text = format!(
            "landingpad {}{}",
            self.type_of(pad.result)?,
            flag(pad.cleanup, "cleanup")
        );
        for &clause in &pad.clauses {
            if self.value(clause).starts_with('%') {
                return Err("needs each of its clauses to be a constant".into());
            }
            let is_filter = self.body.type_of(clause).get::<llvm::ArrayType>().is_some();
            put!(
                text,
                " {} {}",
                if is_filter { "filter" } else { "catch" },
                self.typed(clause)?
            );
        }
        Ok(text)
    }
}
