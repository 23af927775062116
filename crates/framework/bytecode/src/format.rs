//! The numbers that the format fixes.

use laminir::FloatFormat;

/// The first bytes of every file of bytecode.
pub const MAGIC: &[u8; 4] = b"ML\xefR";

/// The latest version of the format.
pub const VERSION: u64 = 6;

/// What a file that Laminir has written names as its producer, before the release.
pub const PRODUCER: &str = "Laminir";

/// What fills the gap before aligned data.
pub const PADDING: u8 = 0xcb;

/// The first version that has each feature.
pub mod since {
    pub const DIALECT_VERSIONS: u64 = 1;
    /// The regions of an isolated op are a section, and so can be skipped.
    pub const ISOLATED_SECTIONS: u64 = 2;
    pub const USE_ORDERS: u64 = 3;
    pub const OPTIONAL_ARGUMENT_LOCATIONS: u64 = 4;
    pub const OP_NAME_COUNT: u64 = 4;
    pub const PROPERTIES: u64 = 5;
    pub const NATIVE_SEGMENT_SIZES: u64 = 6;
}

pub mod section {
    pub const STRINGS: u8 = 0;
    pub const DIALECTS: u8 = 1;
    pub const ENTITIES: u8 = 2;
    pub const ENTITY_SIZES: u8 = 3;
    pub const IR: u8 = 4;
    pub const RESOURCES: u8 = 5;
    pub const RESOURCE_SIZES: u8 = 6;
    pub const DIALECT_VERSION: u8 = 7;
    pub const PROPERTIES: u8 = 8;

    /// By number.
    pub const NAMES: [&str; 9] = [
        "strings",
        "dialects",
        "types and attributes",
        "sizes of types and attributes",
        "ops",
        "resources",
        "sizes of resources",
        "dialect versions",
        "properties",
    ];

    /// Set in the number of a section that has an alignment.
    pub const IS_ALIGNED: u8 = 0x80;
}

/// The bits that say which parts an op has.
pub mod has {
    pub const ATTRIBUTES: u8 = 1;
    pub const RESULTS: u8 = 1 << 1;
    pub const OPERANDS: u8 = 1 << 2;
    pub const SUCCESSORS: u8 = 1 << 3;
    pub const REGIONS: u8 = 1 << 4;
    pub const USE_ORDERS: u8 = 1 << 5;
    pub const PROPERTIES: u8 = 1 << 6;
    pub const ALL: u8 = (1 << 7) - 1;
}

pub mod resource {
    pub const BLOB: u8 = 0;
    pub const BOOL: u8 = 1;
    pub const STRING: u8 = 2;
}

/// What the encoding of a builtin attribute starts with.
pub mod attribute {
    pub const ARRAY: u64 = 0;
    pub const DICTIONARY: u64 = 1;
    pub const STRING: u64 = 2;
    pub const TYPED_STRING: u64 = 3;
    pub const SYMBOL: u64 = 4;
    pub const NESTED_SYMBOL: u64 = 5;
    pub const TYPE: u64 = 6;
    pub const UNIT: u64 = 7;
    pub const INTEGER: u64 = 8;
    pub const FLOAT: u64 = 9;
    pub const CALL_SITE: u64 = 10;
    pub const FILE_POSITION: u64 = 11;
    pub const FUSED: u64 = 12;
    pub const FUSED_WITH_METADATA: u64 = 13;
    pub const NAMED_LOCATION: u64 = 14;
    pub const UNKNOWN_LOCATION: u64 = 15;
    pub const DENSE_RESOURCE: u64 = 16;
    pub const DENSE_ARRAY: u64 = 17;
    pub const DENSE: u64 = 18;
    pub const DENSE_STRINGS: u64 = 19;
    pub const SPARSE: u64 = 20;
    pub const DISTINCT: u64 = 21;
    pub const FILE_RANGE: u64 = 22;
}

/// What the encoding of a builtin type starts with.
pub mod ty {
    pub const INTEGER: u64 = 0;
    pub const INDEX: u64 = 1;
    pub const FUNCTION: u64 = 2;
    pub const FIRST_FLOAT: u64 = 3;
    pub const LAST_FLOAT: u64 = 8;
    pub const COMPLEX: u64 = 9;
    pub const MEMREF: u64 = 10;
    pub const MEMREF_IN_SPACE: u64 = 11;
    pub const NONE: u64 = 12;
    pub const TENSOR: u64 = 13;
    pub const ENCODED_TENSOR: u64 = 14;
    pub const TUPLE: u64 = 15;
    pub const UNRANKED_MEMREF: u64 = 16;
    pub const UNRANKED_MEMREF_IN_SPACE: u64 = 17;
    pub const UNRANKED_TENSOR: u64 = 18;
    pub const VECTOR: u64 = 19;
    pub const SCALABLE_VECTOR: u64 = 20;
}

/// The formats that have a code, from [`ty::FIRST_FLOAT`] on. The others are stored as text.
pub const FLOATS: [FloatFormat; 6] = [
    FloatFormat::BF16,
    FloatFormat::F16,
    FloatFormat::F32,
    FloatFormat::F64,
    FloatFormat::F80,
    FloatFormat::F128,
];
