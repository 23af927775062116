//! The pass manager of Laminir, and the passes that know no dialect.
