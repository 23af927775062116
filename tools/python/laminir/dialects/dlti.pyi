# Generated from the declarations of the ops, by `cargo xtask python --stubs`.
