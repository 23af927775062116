//! Adding symbols to the table around the code that is rewritten.

use laminir_core::{Body, Ident, InsertPoint, NewOp, OnClash, Op, Trait};

use super::Rewriter;

impl Rewriter<'_> {
    /// Makes sure that the symbol table around `from` has `symbol`, such as a runtime function or a
    /// global, and returns its name. It may be asked for any number of times, from any function.
    ///
    /// `None` if the name is that of a symbol with other properties, or if there is no table.
    pub fn declare<T>(&mut self, from: impl Into<Op>, symbol: NewOp<T>) -> Option<Ident> {
        self.declare_with(from, symbol, |_| ())
    }

    /// As [`declare`](Self::declare). If the symbol is not there yet, `fill` gives it its regions,
    /// through a rewriter whose root it is. One name must always get the same code.
    pub fn declare_with<T>(
        &mut self,
        from: impl Into<Op>,
        symbol: NewOp<T>,
        fill: impl FnOnce(&mut Rewriter),
    ) -> Option<Ident> {
        let from = from.into();
        let mut body = Body::new(self.context(), symbol.or_at(self.location));
        let name = name_of_root(&body);
        match self.symbol(from, name) {
            Some((holder, found)) if holder.is_declared_like(found, &body, body.root()) => {
                Some(name)
            }
            Some(_) => self.decline(
                from,
                format_args!("@{name} is already declared in another way"),
            ),
            None => {
                self.fill_symbol(&mut body, fill);
                self.add_symbol(from, body, OnClash::Share).map(|()| name)
            }
        }
    }

    /// Adds `symbol` to the table around `from`, with a number after its name if that is taken.
    /// `fill` gives it its regions, through a rewriter whose root it is, and may copy from the body
    /// that it is handed, which is the present one. `None` if there is no table.
    ///
    /// Use the returned name only in symbol references. If another function has taken it meanwhile,
    /// the symbol and those are renamed together.
    pub fn define<T>(
        &mut self,
        from: impl Into<Op>,
        symbol: NewOp<T>,
        fill: impl FnOnce(&mut Rewriter, &Body),
    ) -> Option<Ident> {
        let from = from.into();
        let mut body = Body::new(self.context(), symbol.or_at(self.location));
        let hint = name_of_root(&body);
        let name = self
            .body
            .unused_symbol_name(hint.as_str(), from, self.enclosing);
        body.rename_symbol(body.root(), name);
        self.fill_symbol(&mut body, |rw| fill(rw, self));
        self.add_symbol(from, body, OnClash::Rename).map(|()| name)
    }

    fn fill_symbol(&self, symbol: &mut Body, fill: impl FnOnce(&mut Rewriter)) {
        let mut rw = Rewriter::new(symbol, None);
        rw.locate(self.location);
        fill(&mut rw);
    }

    fn add_symbol(&mut self, from: Op, symbol: Body, on_clash: OnClash) -> Option<()> {
        let is_table = self.kind(from).has(Trait::SymbolTable);
        let own_block = self
            .regions(from)
            .first()
            .and_then(|&region| self.entry(region));
        let point = match own_block.filter(|_| is_table) {
            Some(block) => Some(InsertPoint::Start(block)),
            None => self.symbol_table_entry(from).map(InsertPoint::Before),
        };
        if let Some(point) = point {
            let op = self.body.insert_root_of(symbol, point);
            self.note_created(op);
            return Some(());
        }

        let mut around = std::iter::successors(self.enclosing, |enclosing| enclosing.outer);
        if around.all(|it| it.body.symbol_table_entry(it.op).is_none()) {
            return self.decline(from, "there is no symbol table around it");
        }
        let op = self.body.add_new_symbol(symbol, on_clash);
        if self.log.is_listing {
            self.log.symbols.push(op);
        } else {
            self.log.edits += 1;
        }
        Some(())
    }
}

fn name_of_root(body: &Body) -> Ident {
    let kind = body.kind(body.root());
    let name = body.symbol_name(body.root());
    Ident::new(
        name.unwrap_or_else(|| panic!("this '{kind}' has no `sym_name`, so it is no symbol")),
    )
}
