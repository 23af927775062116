//! The numbered nodes of metadata at the end of a module.

use foldhash::HashMap;
use laminir::prelude::*;

use crate::text::put;

/// A node, as in `!7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Id(usize);

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "!{}", self.0)
    }
}

#[derive(Default)]
pub struct Metadata {
    /// The text of each, which is empty until it is defined.
    nodes: Vec<String>,
    by_text: HashMap<String, Id>,
    by_record: HashMap<Attribute, Id>,
    /// The records that have a number, but no text yet. They can nest too deeply for recursion.
    pub pending: Vec<(Id, Attribute)>,
    /// The lists such as `!llvm.ident`.
    named: Vec<(&'static str, Vec<Id>)>,
}

impl Metadata {
    pub fn reserve(&mut self) -> Id {
        self.nodes.push(String::new());
        Id(self.nodes.len() - 1)
    }

    pub fn define(&mut self, id: Id, text: String) {
        self.nodes[id.0] = text;
    }

    pub fn is_defined(&self, id: Id) -> bool {
        !self.nodes[id.0].is_empty()
    }

    /// A node that no other is the same as.
    pub fn distinct(&mut self, text: String) -> Id {
        let id = self.reserve();
        self.define(id, format!("distinct {text}"));
        id
    }

    /// The one node with this text.
    pub fn node(&mut self, text: String) -> Id {
        if let Some(&id) = self.by_text.get(&text) {
            return id;
        }
        let id = self.reserve();
        self.define(id, text.clone());
        self.by_text.insert(text, id);
        id
    }

    /// The node of a `record`. All that have one `identity` share it.
    pub fn identified(&mut self, record: Attribute, identity: Attribute) -> Id {
        if let Some(&id) = self.by_record.get(&record) {
            return id;
        }
        let id = self
            .by_record
            .get(&identity)
            .copied()
            .unwrap_or_else(|| self.reserve());
        self.by_record.extend([(identity, id), (record, id)]);
        self.pending.push((id, record));
        id
    }

    /// The node of a record, which may stand for one around it.
    pub fn record(&mut self, record: Attribute) -> Id {
        let identity = laminir_llvm::metadata::Node::of(record).and_then(|node| node.get("recId"));
        self.identified(record, identity.unwrap_or(record))
    }

    /// The list of the nodes of `records`.
    pub fn records(&mut self, records: &[Attribute]) -> Id {
        let items: Vec<_> = records.iter().map(|&record| self.record(record)).collect();
        self.node(tuple(items))
    }

    pub fn add_to(&mut self, list: &'static str, id: Id) {
        match self.named.iter_mut().find(|named| named.0 == list) {
            Some(named) => named.1.push(id),
            None => self.named.push((list, vec![id])),
        }
    }

    pub fn write(&self, out: &mut String) -> Result<(), String> {
        for (name, items) in &self.named {
            put!(out, "!{name} = {}\n", tuple(items));
        }
        for (number, text) in self.nodes.iter().enumerate() {
            if text.is_empty() {
                return Err(
                    "has debug information with 'isRecSelf', but none in full with its 'recId'"
                        .into(),
                );
            }
            put!(out, "!{number} = {text}\n");
        }
        Ok(())
    }
}

/// `!{a, b}`.
pub fn tuple(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("!{{{}}}", items.join(", "))
}

/// `!"text"`.
pub fn string(text: impl AsRef<[u8]>) -> String {
    format!("!{}", crate::text::quoted(text))
}
