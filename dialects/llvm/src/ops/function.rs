//! `llvm.func`.

use laminir::prelude::*;

use super::BlockTag;
use super::linkage::{
    Keywords, parse_comdat, parse_keyword, print_comdat, print_keyword, verify_comdat,
};
use super::signature::{Items, print_item_attributes, print_items, print_result};
use crate::metadata::{MemoryEffects, Node, TargetFeatures, VScaleRange, VecTypeHint};
use crate::{
    CallingConvention, FramePointer, FuncType, GlobalVisibility, Linkage, UnnamedAddr, UnwindTable,
    VoidType, is_compatible,
};

/// A function. With an empty region it is declared here and defined elsewhere.
#[derive(Op)]
#[op(name = "llvm.func", syntax, implements(FunctionLike), verify = verify)]
#[op(traits(IsolatedFromAbove, Symbol, AffineScope, AllocationScope))]
pub struct Func {
    /// The symbol that it defines.
    #[op(name = "sym_name")]
    pub name: Prop<SymbolName>,
    /// A `!llvm.func`.
    pub function_type: Prop<TypeOf<FuncType>>,
    /// `public`, `private` or `nested`, for passes. The linker heeds only the linkage.
    #[op(name = "sym_visibility")]
    pub visibility: Option<Prop<str>>,
    /// How it is passed its arguments.
    #[op(name = "CConv", default)]
    pub convention: Prop<CallingConvention>,
    /// Who sees it, and what the linker does with two of one name.
    #[op(default)]
    pub linkage: Prop<Linkage>,
    /// Whether other shared objects see it.
    #[op(name = "visibility_", default)]
    pub global_visibility: Prop<GlobalVisibility>,
    /// Whether its address means anything.
    pub unnamed_addr: Option<Prop<UnnamedAddr>>,
    /// Whether it is sure to be in this shared object.
    pub dso_local: Flag,
    /// The `llvm.comdat_selector` of its section.
    pub comdat: Option<Prop<SymbolPath>>,
    /// The section of the object file that it goes to.
    pub section: Option<Prop<str>>,
    /// What its address is a multiple of.
    pub alignment: Option<Prop<i64>>,
    /// The attributes of each argument.
    pub arg_attrs: Option<Prop<Dictionaries>>,
    /// The attributes of its result.
    pub res_attrs: Option<Prop<Dictionaries>>,
    /// Further attributes of LLVM: each a name, or a pair of a name and a value.
    pub passthrough: Option<Prop<[Attribute]>>,
    /// The function that decides what its landing pads catch.
    pub personality: Option<Prop<SymbolRef>>,
    /// The strategy of its garbage collector.
    #[op(name = "garbageCollector")]
    pub garbage_collector: Option<Prop<str>>,
    /// How often a profile saw it called.
    pub function_entry_count: Option<Prop<i64>>,
    /// What it does to memory.
    pub memory_effects: Option<Prop<MemoryEffects>>,
    /// Whether threads that run in step must call it together.
    pub convergent: Flag,
    /// Forbids inlining it.
    pub no_inline: Flag,
    /// Demands inlining it.
    pub always_inline: Flag,
    /// Suggests inlining it.
    pub inline_hint: Flag,
    /// Whether it never throws.
    pub no_unwind: Flag,
    /// Whether it always comes back.
    pub will_return: Flag,
    /// Forbids optimizing it.
    pub optimize_none: Flag,
    /// Whether it keeps a frame pointer.
    pub frame_pointer: Option<Prop<FramePointer>>,
    /// The tables by which it is unwound.
    pub uwtable_kind: Option<Prop<UnwindTable>>,
    /// The processor whose instructions it may use.
    pub target_cpu: Option<Prop<str>>,
    /// The processor that it is tuned for.
    pub tune_cpu: Option<Prop<str>>,
    /// The features of the processor that are on or off.
    pub target_features: Option<Prop<TargetFeatures>>,
    /// The bits of the vectors that it should use.
    pub prefer_vector_width: Option<Prop<str>>,
    /// The scales of vectors that it may run at.
    pub vscale_range: Option<Prop<VScaleRange>>,
    /// Which divisions and roots may be estimated.
    pub reciprocal_estimates: Option<Prop<str>>,
    /// Whether no float in it is infinite.
    pub no_infs_fp_math: Option<Prop<bool>>,
    /// Whether no float in it is NaN.
    pub no_nans_fp_math: Option<Prop<bool>>,
    /// Whether the sign of a zero does not matter in it.
    pub no_signed_zeros_fp_math: Option<Prop<bool>>,
    /// What becomes of subnormal floats.
    pub denormal_fp_math: Option<Prop<str>>,
    /// The same, for `f32` alone.
    pub denormal_fp_math_f32: Option<Prop<str>>,
    /// Whether its floating-point ops may be fused.
    pub fp_contract: Option<Prop<str>>,
    /// A function to call as it starts.
    pub instrument_function_entry: Option<Prop<str>>,
    /// A function to call as it ends.
    pub instrument_function_exit: Option<Prop<str>>,
    /// Whether it is called in Arm's streaming mode.
    pub arm_streaming: Flag,
    /// Whether it enters that mode itself.
    pub arm_locally_streaming: Flag,
    /// Whether it runs in either mode.
    pub arm_streaming_compatible: Flag,
    /// Whether it has Arm's array ZA to itself.
    pub arm_new_za: Flag,
    /// Whether it reads its caller's.
    pub arm_in_za: Flag,
    /// Whether it writes its caller's.
    pub arm_out_za: Flag,
    /// Whether it reads and writes its caller's.
    pub arm_inout_za: Flag,
    /// Whether it keeps its caller's.
    pub arm_preserves_za: Flag,
    /// The type that an OpenCL kernel mostly computes in.
    pub vec_type_hint: Option<Prop<VecTypeHint>>,
    /// The likely size of its work group.
    pub work_group_size_hint: Option<Prop<[i32]>>,
    /// The size that its work group must have.
    pub reqd_work_group_size: Option<Prop<[i32]>>,
    /// The size that its subgroup must have.
    pub intel_reqd_sub_group_size: Option<Prop<i32>>,
    /// The code.
    pub body: Region,
}

impl Func {
    /// A function of the `!llvm.func` `ty`. One that is internal or private is also a private symbol,
    /// which passes may remove.
    pub fn with_linkage(name: &str, ty: Type, linkage: Linkage) -> NewOp<Self> {
        let is_local = matches!(linkage, Linkage::Internal | Linkage::Private);
        Self::new(name, ty)
            .with(Self::LINKAGE, linkage)
            .with(Self::VISIBILITY, is_local.then_some("private"))
    }

    /// What it takes and returns.
    pub fn ty(&self) -> &'static FuncType {
        self.function_type
            .get()
            .expect("the property admits only function types")
    }
}

impl FunctionLike for Func {
    fn signature(&self) -> &'static FunctionType {
        let ty = self.ty();
        let signature = Type::function(&ty.parameters[..], ty.returned().as_slice());
        signature.as_function().expect("it is a function type")
    }

    fn may_be_public_declaration(&self) -> bool {
        true
    }
}

fn verify(op: &View<Func>, v: &Verifier) -> Result {
    ensure!(
        v,
        op.linkage != Linkage::Common,
        "cannot have the linkage common"
    );
    verify_comdat(op.comdat, v)?;
    let Some(entry) = v.entry(op.body) else {
        let is_external = matches!(op.linkage, Linkage::External | Linkage::ExternWeak);
        ensure!(
            v,
            is_external,
            "has no body, so its linkage must be external or extern_weak"
        );
        return Ok(());
    };
    ensure!(
        v,
        !(op.no_inline && op.always_inline),
        "cannot be both 'no_inline' and 'always_inline'"
    );
    ensure!(
        v,
        op.no_inline || !op.optimize_none,
        "is 'optimize_none', so it must be 'no_inline' too"
    );
    for &argument in v.arguments(entry) {
        let ty = v.type_of(argument);
        ensure!(
            v,
            is_compatible(ty),
            "takes a {ty}, which is no type of LLVM"
        );
    }

    let mut tags = foldhash::HashSet::default();
    for tag in v.walk(op.id).filter_map(|inner| v.cast::<BlockTag>(inner)) {
        if !tags.insert(tag.tag) {
            return Err(v.error_at(&tag, "repeats a tag of its function"));
        }
    }
    Ok(())
}

/// The text between the parentheses.
#[derive(Default)]
struct Parameters {
    items: Items,
    /// One for each, if they have names.
    arguments: Vec<Argument>,
    is_variadic: bool,
}

impl Parameters {
    fn parse_one(&mut self, p: &mut OpParser) -> Result {
        if self.is_variadic {
            return Err(p.error("nothing can follow '...'"));
        }
        self.is_variadic = p.eat("...");
        if self.is_variadic {
            return Ok(());
        }
        if !self.items.types.is_empty() && p.is_at_value() == self.arguments.is_empty() {
            return Err(p.error("either all arguments have names or none has"));
        }
        if !p.is_at_value() {
            self.items.parse_item(p)?;
            return p.is_at("loc").then(|| p.attribute()).transpose().map(drop);
        }
        let mut attributes = Vec::new();
        let argument = p.typed_argument(|p| p.attributes().map(|found| attributes = found))?;
        self.items.push(argument.ty, attributes);
        self.arguments.push(argument);
        Ok(())
    }
}

fn function_type(parameters: &Parameters, results: &Items) -> Result<Type, String> {
    let all = || parameters.items.types.iter().chain(&results.types);
    if let Some(odd) = all().find(|&&ty| !is_compatible(ty)) {
        return Err(format!(
            "has a {odd} in its signature, which is no type of LLVM"
        ));
    }
    let result = match results.types[..] {
        [] => VoidType.into(),
        [result] => result,
        _ => return Err("has several results; return a struct".into()),
    };
    let ty = FuncType {
        result,
        parameters: parameters.items.types.clone(),
        is_variadic: parameters.is_variadic,
    };
    crate::verify_function(&ty).map_err(|problem| format!("has a wrong signature: {problem}"))?;
    Ok(ty.into())
}

/// Takes `vscale_range(1, 2)` if it comes next.
fn parse_scales(p: &mut OpParser) -> Result<Option<Attribute>> {
    if !p.eat("vscale_range") {
        return Ok(None);
    }
    p.expect("(")?;
    let least = i32::encode(p.integer()?);
    p.expect(",")?;
    let greatest = i32::encode(p.integer()?);
    p.expect(")")?;
    Ok(VScaleRange::with([("minRange", least), ("maxRange", greatest)]).ok())
}

impl Syntax for Func {
    fn parse(p: &mut OpParser) -> Result<NewOp<Self>> {
        let keywords = Keywords::parse(p, false)?;
        let convention = parse_keyword(p)?;
        let name = p.symbol_name()?;
        let mut parameters = Parameters::default();
        p.list("(", ")", |p| parameters.parse_one(p))?;
        let results = if p.eat("->") {
            Items::parse_results(p)?
        } else {
            Items::default()
        };
        let ty = function_type(&parameters, &results).map_err(|problem| p.op_error(problem))?;

        let op = keywords
            .apply(Self::new(name.as_str(), ty))
            .with(Self::CONVENTION, convention)
            .with(Self::VSCALE_RANGE, parse_scales(p)?)
            .with(Self::COMDAT, parse_comdat(p)?)
            .with_attributes(&p.attributes_with_keyword()?)
            .with_attributes(parameters.items.property("arg_attrs").as_slice())
            .with_attributes(results.property("res_attrs").as_slice());
        let body = p.is_at("{").then(|| p.region(parameters.arguments));
        Ok(op.with_regions(body.transpose()?))
    }

    fn print(op: &View<Self>, p: &mut OpPrinter) {
        print_keyword(p, op.linkage);
        Keywords::print(p, op.id);
        print_keyword(p, op.convention);
        p.text(" ");
        p.symbol_name(op.name);
        print_signature(op, p);

        if let Some(range) = op.vscale_range.and_then(Node::of) {
            let [least, greatest] =
                ["minRange", "maxRange"].map(|end| range.number(end).unwrap_or(0));
            write!(p, " vscale_range({least}, {greatest})");
        }
        print_comdat(p, op.comdat);
        let shown = [
            "function_type",
            "arg_attrs",
            "res_attrs",
            "CConv",
            "vscale_range",
            "comdat",
        ];
        p.attributes_with_keyword(op, &[&shown[..], &Keywords::SHOWN].concat());
        if p.body().entry(op.body).is_some() {
            p.text(" ");
            p.region(op.body, RegionStyle::Unlabelled);
        }
    }
}

fn print_signature(op: &View<Func>, p: &mut OpPrinter) {
    let body = p.body();
    let ty = op.ty();
    p.text("(");
    match body.entry(op.body) {
        Some(entry) => p.separated(
            body.arguments(entry).iter().enumerate(),
            |p, (index, &argument)| {
                p.typed_argument(argument, |p| print_item_attributes(p, op.arg_attrs, index));
            },
        ),
        None => print_items(p, &ty.parameters, op.arg_attrs),
    }
    if ty.is_variadic {
        p.text(if ty.parameters.is_empty() {
            "..."
        } else {
            ", ..."
        });
    }
    p.text(")");
    if ty.returned().is_some() {
        print_result(p, ty.returned(), op.res_attrs);
    }
}
