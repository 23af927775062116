//! Debug information. The records mirror LLVM's `DI...` nodes.
//!
//! A type or function that refers to itself has a `recId`. Inside it, a record with the same `recId`
//! and `isRecSelf = true` stands for it.

use laminir::prelude::*;

use super::dwarf;
use super::node::{ENCODING, Node};
use super::schema::*;

fn is_among(attribute: Attribute, names: &[&str]) -> bool {
    Node::of(attribute).is_some_and(|node| names.contains(&node.name()))
}

fn is_type(attribute: Attribute) -> bool {
    Node::of(attribute)
        .is_some_and(|node| node.name().starts_with("di_") && node.name().ends_with("_type"))
}

/// Whether `attribute` is a function of the source, or a block in one.
pub fn is_local_scope(attribute: Attribute) -> bool {
    is_among(
        attribute,
        &["di_subprogram", "di_lexical_block", "di_lexical_block_file"],
    )
}

const SCOPE: Class = Class::Such("a scope of debug information", |it| {
    let others = [
        "di_file",
        "di_compile_unit",
        "di_module",
        "di_namespace",
        "di_common_block",
    ];
    is_type(it) || is_local_scope(it) || is_among(it, &others)
});
const NODE: Class = Class::Such("debug information", |it| {
    Node::of(it)
        .is_some_and(|node| node.name().starts_with("di_") && !node.name().ends_with("expression"))
});
const DI_TYPE: Class = Class::Such("a type of debug information", is_type);
const VARIABLE: Class = Class::Such("a variable of debug information", |it| {
    is_among(it, &["di_local_variable", "di_global_variable"])
});
const NODES: Class = Class::List(&NODE);
const FILE: Class = DiFile::CLASS;
const EXPRESSION: Class = DiExpression::CLASS;
const TAG: Class = Class::Dwarf(dwarf::TAGS);
const TRUTH: Class = Class::Truth;

const FLAGS: Class = Class::Bits(&[
    ("Zero", 0),
    ("Public", 3),
    ("Protected", 2),
    ("Private", 1),
    ("Bit0", 1),
    ("Bit1", 2),
    ("FwdDecl", 1 << 2),
    ("AppleBlock", 1 << 3),
    ("ReservedBit4", 1 << 4),
    ("Virtual", 1 << 5),
    ("Artificial", 1 << 6),
    ("Explicit", 1 << 7),
    ("Prototyped", 1 << 8),
    ("ObjcClassComplete", 1 << 9),
    ("ObjectPointer", 1 << 10),
    ("Vector", 1 << 11),
    ("StaticMember", 1 << 12),
    ("LValueReference", 1 << 13),
    ("RValueReference", 1 << 14),
    ("ExportSymbols", 1 << 15),
    ("SingleInheritance", 1 << 16),
    ("MultipleInheritance", 1 << 16),
    ("VirtualInheritance", 1 << 16),
    ("IntroducedVirtual", 1 << 18),
    ("BitField", 1 << 19),
    ("NoReturn", 1 << 20),
    ("TypePassByValue", 1 << 22),
    ("TypePassByReference", 1 << 23),
    ("EnumClass", 1 << 24),
    ("Thunk", 1 << 25),
    ("NonTrivial", 1 << 26),
    ("BigEndian", 1 << 27),
    ("LittleEndian", 1 << 28),
    ("AllCallsDescribed", 1 << 29),
]);

const SUBPROGRAM_FLAGS: Class = Class::Bits(&[
    ("Virtual", 1),
    ("PureVirtual", 1 << 1),
    ("LocalToUnit", 1 << 2),
    ("Definition", 1 << 3),
    ("Optimized", 1 << 4),
    ("Pure", 1 << 5),
    ("Elemental", 1 << 6),
    ("Recursive", 1 << 7),
    ("MainSubprogram", 1 << 8),
    ("Deleted", 1 << 9),
    ("ObjCDirect", 1 << 11),
]);

records! {
    /// A source file.
    DiFile = "di_file", style = Style::Positional(" in "), alias = true => { name: TEXT, directory: TEXT }
    /// One run of a compiler.
    DiCompileUnit = "di_compile_unit", alias = true => {
        id: DISTINCT, sourceLanguage: Class::Dwarf(dwarf::LANGUAGES), file: FILE, 'opt producer: TEXT, isOptimized: TRUTH,
        emissionKind: Class::Choice(&["None", "Full", "LineTablesOnly", "DebugDirectivesOnly"]),
        'opt nameTableKind: Class::Choice(&["Default", "GNU", "None", "Apple"]), 'opt splitDebugFilename: TEXT,
    }
    /// A function of the source.
    DiSubprogram = "di_subprogram", alias = true => {
        'opt recId: DISTINCT, 'opt isRecSelf: TRUTH, 'opt id: DISTINCT, 'opt compileUnit: DiCompileUnit::CLASS,
        'opt scope: SCOPE, 'opt name: TEXT, 'opt linkageName: TEXT, 'opt file: FILE, 'opt line: U32,
        'opt scopeLine: U32, 'opt subprogramFlags: SUBPROGRAM_FLAGS, 'opt type: DiSubroutineType::CLASS,
        'opt retainedNodes: NODES, 'opt annotations: NODES,
    }
    /// A block of the source.
    DiLexicalBlock = "di_lexical_block", alias = true => { scope: SCOPE, 'opt file: FILE, 'opt line: U32, 'opt column: U32 }
    /// The part of a scope that is in another file.
    DiLexicalBlockFile = "di_lexical_block_file", alias = true => { scope: SCOPE, 'opt file: FILE, discriminator: U32 }
    /// A module of the source.
    DiModule = "di_module", alias = true => {
        'opt file: FILE, 'opt scope: SCOPE, 'opt name: TEXT, 'opt configMacros: TEXT, 'opt includePath: TEXT,
        'opt apinotes: TEXT, 'opt line: U32, 'opt isDecl: TRUTH,
    }
    /// A namespace.
    DiNamespace = "di_namespace", alias = true => { 'opt name: TEXT, 'opt scope: SCOPE, exportSymbols: TRUTH }
    /// A common block of Fortran.
    DiCommonBlock = "di_common_block", alias = true => {
        scope: SCOPE, 'opt decl: DiGlobalVariable::CLASS, name: TEXT, 'opt file: FILE, 'opt line: U32,
    }
    /// What a `using` or an `import` brings into a scope.
    DiImportedEntity = "di_imported_entity", alias = true => {
        'opt tag: TAG, scope: SCOPE, entity: NODE, 'opt file: FILE, 'opt line: U32, 'opt name: TEXT, 'opt elements: NODES,
    }
    /// A note on a declaration.
    DiAnnotation = "di_annotation" => { name: TEXT, value: TEXT }
    /// A label of the source.
    DiLabel = "di_label", alias = true => { scope: SCOPE, 'opt name: TEXT, 'opt file: FILE, 'opt line: U32 }

    /// No type, such as the result of a function that returns nothing.
    DiNullType = "di_null_type", style = Style::NamedOrBare, alias = true => {}
    /// A type such as `int`.
    DiBasicType = "di_basic_type", alias = true => { 'opt tag: TAG, name: TEXT, 'opt sizeInBits: U64, 'opt encoding: ENCODING }
    /// A pointer, a member, or another name or qualifier for a type.
    DiDerivedType = "di_derived_type", alias = true => {
        'opt tag: TAG, 'opt name: TEXT, 'opt baseType: DI_TYPE, 'opt sizeInBits: U64, 'opt alignInBits: U32,
        'opt offsetInBits: U64, 'opt dwarfAddressSpace: Class::Count, 'opt extraData: NODE,
    }
    /// A struct, a union, an array or an enumeration.
    DiCompositeType = "di_composite_type", alias = true => {
        'opt recId: DISTINCT, 'opt isRecSelf: TRUTH, 'opt tag: TAG, 'opt name: TEXT, 'opt file: FILE, 'opt line: U32,
        'opt scope: SCOPE, 'opt baseType: DI_TYPE, 'opt flags: FLAGS, 'opt sizeInBits: U64, 'opt alignInBits: U64,
        'opt dataLocation: EXPRESSION, 'opt rank: EXPRESSION, 'opt allocated: EXPRESSION, 'opt associated: EXPRESSION,
        'opt elements: NODES,
    }
    /// The type of a function: its result, and then its parameters.
    DiSubroutineType = "di_subroutine_type", alias = true => {
        'opt callingConvention: Class::Dwarf(dwarf::CONVENTIONS), 'opt types: Class::List(&DI_TYPE),
    }
    /// A string of Fortran.
    DiStringType = "di_string_type", alias = true => {
        'opt tag: TAG, name: TEXT, 'opt sizeInBits: U64, 'opt alignInBits: U32, 'opt stringLength: VARIABLE,
        'opt stringLengthExp: EXPRESSION, 'opt stringLocationExp: EXPRESSION, 'opt encoding: ENCODING,
    }
    /// A dimension of an array.
    DiSubrange = "di_subrange" => { 'opt count: ANY, 'opt lowerBound: ANY, 'opt upperBound: ANY, 'opt stride: ANY }
    /// The dimensions of an array whose rank is known only at run time.
    DiGenericSubrange = "di_generic_subrange" => { 'opt count: ANY, lowerBound: ANY, 'opt upperBound: ANY, stride: ANY }

    /// How a debugger computes a variable from a value.
    DiExpression = "di_expression", style = Style::Bracketed => { 'opt operations: Class::List(&Class::Operation) }
    /// A local variable or a parameter.
    DiLocalVariable = "di_local_variable", alias = true => {
        scope: SCOPE, 'opt name: TEXT, 'opt file: FILE, 'opt line: U32, 'opt arg: U32, 'opt alignInBits: U32,
        'opt type: DI_TYPE, 'opt flags: FLAGS,
    }
    /// A global variable.
    DiGlobalVariable = "di_global_variable", alias = true => {
        'opt scope: SCOPE, 'opt name: TEXT, 'opt linkageName: TEXT, file: FILE, line: U32, type: DI_TYPE,
        'opt isLocalToUnit: TRUTH, 'opt isDefined: TRUTH, 'opt alignInBits: U32,
    }
    /// A global variable, and how it follows from a global.
    DiGlobalVariableExpression = "di_global_variable_expression", alias = true => {
        var: DiGlobalVariable::CLASS, 'opt expr: EXPRESSION,
    }
}

impl DiExpression {
    /// The expression that takes a value as it is.
    pub fn empty() -> Attribute {
        Self::with([]).expect("its one field is optional")
    }
}
