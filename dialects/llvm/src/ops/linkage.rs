//! What functions and globals share: the keywords before their names, and comdats.

use laminir::prelude::*;

use super::ComdatSelector;
use crate::{GlobalVisibility, Linkage, UnnamedAddr};

/// Takes a case of `E` if one comes next as a keyword.
pub(super) fn parse_keyword<E: Parameter + Default>(p: &mut OpParser) -> Result<E> {
    if p.peek_keyword().is_some() && E::is_next(p) {
        E::parse(p)
    } else {
        Ok(E::default())
    }
}

/// Writes ` case`, unless it is the default.
pub(super) fn print_keyword<E: Parameter + Default + PartialEq>(p: &mut OpPrinter, case: E) {
    if case != E::default() {
        p.text(" ");
        case.print(p);
    }
}

/// `internal hidden thread_local unnamed_addr`, each of which is optional.
pub(super) struct Keywords {
    pub linkage: Linkage,
    pub visibility: GlobalVisibility,
    pub is_thread_local: bool,
    pub unnamed_addr: UnnamedAddr,
}

impl Keywords {
    /// The properties that they show.
    pub const SHOWN: [&str; 5] = [
        "linkage",
        "visibility_",
        "thread_local_",
        "unnamed_addr",
        "sym_name",
    ];

    pub fn parse(p: &mut OpParser, may_be_thread_local: bool) -> Result<Self> {
        let linkage = parse_keyword(p)?;
        let visibility = parse_keyword(p)?;
        let mut is_thread_local = may_be_thread_local && p.eat("thread_local");
        let unnamed_addr = parse_keyword(p)?;
        is_thread_local |= may_be_thread_local && p.eat("thread_local");
        Ok(Self {
            linkage,
            visibility,
            is_thread_local,
            unnamed_addr,
        })
    }

    /// Sets the properties of `op`.
    pub fn apply<T>(self, op: NewOp<T>) -> NewOp<T> {
        let mut properties = vec![
            ("linkage".into(), Linkage::encode(self.linkage)),
            (
                "visibility_".into(),
                GlobalVisibility::encode(self.visibility),
            ),
            (
                "unnamed_addr".into(),
                UnnamedAddr::encode(self.unnamed_addr),
            ),
        ];
        if self.is_thread_local {
            properties.push(("thread_local_".into(), Attribute::unit()));
        }
        op.with_attributes(&properties)
    }

    /// Writes all but the linkage, from the properties of `op`.
    pub fn print(p: &mut OpPrinter, op: Op) {
        let body = p.body();
        let visibility = body
            .attribute(op, "visibility_")
            .and_then(GlobalVisibility::decode);
        print_keyword(p, visibility.unwrap_or_default());
        if body.attribute(op, "thread_local_").is_some() {
            p.text(" thread_local");
        }
        let unnamed_addr = body
            .attribute(op, "unnamed_addr")
            .and_then(UnnamedAddr::decode);
        print_keyword(p, unnamed_addr.unwrap_or_default());
    }
}

/// Takes `comdat(@table::@selector)` if it comes next.
pub(super) fn parse_comdat(p: &mut OpParser) -> Result<Option<SymbolPath>> {
    if !p.eat("comdat") {
        return Ok(None);
    }
    p.expect("(")?;
    let path = <SymbolPath as Parameter>::parse(p)?;
    p.expect(")").map(|()| Some(path))
}

pub(super) fn print_comdat(p: &mut OpPrinter, comdat: Option<SymbolPath>) {
    if let Some(path) = comdat {
        write!(p, " comdat({path})");
    }
}

pub(super) fn verify_comdat(comdat: Option<SymbolPath>, v: &Verifier) -> Result {
    let Some(path) = comdat else {
        return Ok(());
    };
    let is_selector = v
        .nested_symbol(path)
        .is_some_and(|(body, op)| body.is::<ComdatSelector>(op));
    ensure!(
        v,
        is_selector,
        "has the comdat {path}, which is no 'llvm.comdat_selector'"
    );
    Ok(())
}
