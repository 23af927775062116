//! The canonicalizations of `func`.

use laminir::prelude::*;

use crate::{Call, CallIndirect, Constant};

patterns! {
    /// The canonicalizations of `func`.
    pub CANONICALIZE;
    /// A call through a constant is a direct call.
    call_known_function: call @ CallIndirect(Constant(function), arguments)
        if rw.symbols_hidden_by(call.id).is_none()
        => Call(function, &arguments, &rw.types_of(&call.results))
            .with(Call::ARG_ATTRS, call.arg_attrs)
            .with(Call::RES_ATTRS, call.res_attrs);
}
