//! What is known of memory, functions and modules.

use laminir::prelude::*;

use super::node::Node;
use super::schema::*;

const ACCESS: Class = Class::Choice(&["none", "read", "write", "readwrite"]);
const COMMAS: Style = Style::Positional(", ");
const IDENTITY: Class = Class::Such("a distinct[...]<...> or a string", |it| {
    matches!(
        &*it.kind(),
        AttributeKind::Distinct(_) | AttributeKind::String(..)
    )
});
const TBAA_TYPE: Class = Class::Such("a #llvm.tbaa_root or a #llvm.tbaa_type_desc", |it| {
    TbaaRoot::decode(it)
        .or(TbaaTypeDescriptor::decode(it))
        .is_some()
});

records! {
    /// A set of alias scopes that are compared with each other.
    AliasScopeDomain = "alias_scope_domain", alias = true => { id: ANY, 'opt description: TEXT }
    /// A set of accesses, which others can promise not to overlap.
    AliasScope = "alias_scope", alias = true => {
        id: IDENTITY, domain: AliasScopeDomain::CLASS, 'opt description: TEXT,
    }
    /// A set of accesses, which a loop can promise to be independent between iterations.
    AccessGroup = "access_group", alias = true => { id: DISTINCT }
    /// The root of a tree of types for alias analysis.
    TbaaRoot = "tbaa_root", style = Style::NamedOrBare, alias = true => { 'opt id: TEXT }
    /// A type for alias analysis, at an offset in another.
    TbaaMember = "tbaa_member", style = COMMAS => { typeDesc: TBAA_TYPE, offset: Class::Signed }
    /// A type for alias analysis.
    TbaaTypeDescriptor = "tbaa_type_desc", alias = true => { id: TEXT, members: Class::Braced(&TbaaMember::CLASS) }
    /// The types that an access is to and within.
    TbaaTag = "tbaa_tag", alias = true => {
        base_type: TbaaTypeDescriptor::CLASS, access_type: TbaaTypeDescriptor::CLASS, offset: Class::Signed,
        'opt constant: Class::Truth,
    }
    /// A relaxation of the memory model.
    MmraTag = "mmra_tag", style = Style::Positional(":"), alias = true => { prefix: TEXT, suffix: TEXT }
    /// How many bytes at a pointer can be read.
    Dereferenceable = "dereferenceable" => { bytes: U64, 'opt mayBeNull: Class::Truth }
    /// An address space, as the memory space of a type.
    AddressSpace = "address_space", style = COMMAS => { addressSpace: U32 }

    /// What a function does to each kind of memory.
    MemoryEffects = "memory_effects" => {
        other: ACCESS, argMem: ACCESS, inaccessibleMem: ACCESS, errnoMem: ACCESS, targetMem0: ACCESS, targetMem1: ACCESS,
    }
    /// The scales of vectors that a function may run at.
    VScaleRange = "vscale_range" => { minRange: INTEGER, maxRange: INTEGER }
    /// The type that an OpenCL kernel mostly computes in.
    VecTypeHint = "vec_type_hint" => { hint: TYPE, 'opt is_signed: Class::Truth }
    /// The memory of a workgroup that an argument points to.
    WorkgroupAttribution = "mlir.workgroup_attribution", style = COMMAS => { num_elements: INTEGER, element_type: TYPE }
    /// The features of a processor that are on or off.
    TargetFeatures = "target_features", style = Style::Bracketed => { features: Class::List(&FEATURE) }
    /// A processor to compile for.
    Target = "target" => { triple: TEXT, chip: TEXT, 'opt features: TargetFeatures::CLASS }
    /// The number of a block in its function.
    BlockTagId = "blocktag" => { id: U32 }
    /// A block of a function.
    BlockAddressValue = "blockaddress" => { function: SYMBOL, tag: BlockTagId::CLASS }

    /// The libraries that a module is to be linked with.
    DependentLibraries = "dependent_libraries", style = COMMAS => { 'opt libs: Class::List(&TEXT) }
    /// A fact about a module, and how the linker merges it.
    ModuleFlag = "mlir.module_flag", style = COMMAS, verify = verify_flag => {
        behavior: Class::Choice(&ModuleFlag::BEHAVIORS), key: TEXT, value: ANY,
    }
    /// How often one function called another.
    CgProfileEntry = "cgprofile_entry" => { 'opt from: SYMBOL, 'opt to: SYMBOL, count: U64 }
    /// The totals of a profile.
    ProfileSummary = "profile_summary" => {
        format: Class::Choice(&["SampleProfile", "InstrProf", "CSInstrProf"]),
        total_count: U64, max_count: U64, max_internal_count: U64, max_function_count: U64,
        num_counts: U64, num_functions: U64,
        'opt is_partial_profile: Class::Count, 'opt partial_profile_ratio: FLOAT,
        detailed_summary: Class::List(&ProfileSummaryDetailed::CLASS),
    }
    /// One percentile of a profile.
    ProfileSummaryDetailed = "profile_summary_detailed" => { cut_off: U32, min_count: U64, num_counts: U32 }
}

const FEATURE: Class = Class::Such("a string that starts with + or -, and has no comma", |it| {
    it.as_str()
        .is_some_and(|text| text.starts_with(['+', '-']) && !text.contains(','))
});

impl ModuleFlag {
    /// How two flags with one key are merged. LLVM numbers these from 1.
    pub const BEHAVIORS: [&str; 8] = [
        "error",
        "warning",
        "require",
        "override",
        "append",
        "append_unique",
        "max",
        "min",
    ];
}

fn verify_flag(values: &[Option<Attribute>]) -> Result<(), String> {
    let &[_, Some(key), Some(value)] = values else {
        return Ok(());
    };
    let (fits, wanted) = match key.as_str() {
        Some("CG Profile") => (
            ListOf::<CgProfileEntry>::decode(value).is_some(),
            "an array of #llvm.cgprofile_entry",
        ),
        Some("ProfileSummary") => (
            ProfileSummary::decode(value).is_some(),
            "a #llvm.profile_summary",
        ),
        _ => (
            matches!(
                &*value.kind(),
                AttributeKind::Integer(..) | AttributeKind::String(..)
            ),
            "an integer or a string",
        ),
    };
    fits.then_some(())
        .ok_or_else(|| format!("the flag {key} needs {wanted}, not {value}"))
}
