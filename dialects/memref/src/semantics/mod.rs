mod access;
mod allocation;
mod views;

pub use access::run_transfer;
