//! The metadata of alias scopes, types for alias analysis, and loops.

use laminir::prelude::*;
use laminir_llvm::metadata::Node;

use crate::Writer;
use crate::metadata::{Id, string, tuple};
use crate::text::put;

impl Writer<'_> {
    /// What follows the instruction of `op`, such as `, !tbaa !3`.
    pub(crate) fn attachments(&mut self, body: &Body, op: Op) -> String {
        let metadata = &mut self.metadata;
        let mut out = String::new();
        for (name, value) in body.named_attributes(op) {
            let items = value.as_array().unwrap_or_default();
            let (kind, id) = match (name.as_str(), items) {
                ("alias_scopes", [_, ..]) => ("alias.scope", metadata.records(items)),
                ("noalias_scopes", [_, ..]) => ("noalias", metadata.records(items)),
                ("access_groups", &[only]) => ("llvm.access.group", metadata.record(only)),
                ("access_groups", [_, ..]) => ("llvm.access.group", metadata.records(items)),
                // LLVM has no form for several tags, and none is always right.
                ("tbaa", &[only]) => ("tbaa", metadata.record(only)),
                ("loop_annotation", _) => ("llvm.loop", metadata.record(value)),
                ("llvm.mmra", [_, ..]) => ("mmra", metadata.records(items)),
                ("llvm.mmra", _) if Node::of(value).is_some() => ("mmra", metadata.record(value)),
                ("nontemporal", _) => ("nontemporal", metadata.node(tuple(["i32 1"]))),
                ("invariant", _) => ("invariant.load", metadata.node("!{}".into())),
                ("invariantGroup", _) => ("invariant.group", metadata.node("!{}".into())),
                ("dereferenceable", _) if let Some(node) = Node::of(value) => {
                    let kind = if node.get("mayBeNull").is_some() {
                        "dereferenceable_or_null"
                    } else {
                        "dereferenceable"
                    };
                    (
                        kind,
                        metadata.node(tuple([format!(
                            "i64 {}",
                            node.number("bytes").unwrap_or(0)
                        )])),
                    )
                }
                ("branch_weights", _) if let Some(weights @ [_, ..]) = <[i32]>::decode(value) => {
                    let weights = weights.iter().map(|weight| format!("i32 {weight}"));
                    (
                        "prof",
                        metadata.node(tuple([string("branch_weights")].into_iter().chain(weights))),
                    )
                }
                _ => continue,
            };
            // An attribute of the user's may have the name of a property of another op.
            if name.as_str() == "llvm.mmra"
                || body.attributes(op).iter().all(|other| other.0 != name)
            {
                put!(out, ", !{kind} {id}");
            }
        }
        out
    }

    /// The text of the node `id`, unless `record` is debug information.
    pub(crate) fn hint(&mut self, id: Id, record: &Node) -> Option<String> {
        let mut items = Vec::new();
        let mut is_distinct = false;
        match record.name() {
            "access_group" => is_distinct = true,
            "loop_annotation" => {
                is_distinct = true;
                items.push(id.to_string());
                items.extend(
                    ["startLoc", "endLoc"].into_iter().filter_map(|end| {
                        Some(self.scoped_location(record.get(end)?)?.to_string())
                    }),
                );
                self.add_loop_hints(&mut items, record);
            }
            "alias_scope_domain" | "alias_scope" | "tbaa_root" => {
                let name = record.get("id").and_then(Attribute::as_bytes);
                is_distinct = name.is_none();
                items.push(name.map_or_else(|| id.to_string(), string));
                record
                    .fields()
                    .filter(|field| field.0 != "id")
                    .for_each(|field| self.add_value(&mut items, field.1));
            }
            "tbaa_type_desc" | "tbaa_tag" | "mmra_tag" | "di_annotation" => {
                record
                    .fields()
                    .for_each(|field| self.add_value(&mut items, field.1));
            }
            _ => return None,
        }
        Some(format!(
            "{}{}",
            if is_distinct { "distinct " } else { "" },
            tuple(items)
        ))
    }

    fn add_value(&mut self, items: &mut Vec<String>, value: Attribute) {
        match (&*value.kind(), Node::of(value)) {
            (AttributeKind::String(bytes, _), _) => items.push(string(bytes)),
            (AttributeKind::Integer(_, Type::I1), _) => items.push("i64 1".into()),
            (AttributeKind::Integer(..), _) => {
                items.push(format!("i64 {}", value.as_i64().unwrap_or(0)))
            }
            (AttributeKind::Array(parts), _) => {
                parts.iter().for_each(|&part| self.add_value(items, part))
            }
            (_, Some(member)) if member.name() == "tbaa_member" => {
                member
                    .fields()
                    .for_each(|field| self.add_value(items, field.1));
            }
            _ => items.push(self.metadata.record(value).to_string()),
        }
    }

    /// Adds a node for each hint in `record`, which is a loop annotation or a part of one.
    fn add_loop_hints(&mut self, items: &mut Vec<String>, record: &Node) {
        let group = record.name().trim_start_matches("loop_");
        for (field, value) in record.fields() {
            let is_set = value.as_bool() == Some(true);
            let number = || vec![format!("i32 {}", value.as_i64().unwrap_or(0) as i32)];
            let truth = |holds: bool| vec![format!("i1 {holds}")];
            let own = |name: &str| format!("llvm.loop.{group}.{name}");
            let (name, operands) = match (group, field) {
                (_, "startLoc" | "endLoc") => continue,
                (_, "parallelAccesses") => {
                    let groups = record
                        .list(field)
                        .iter()
                        .map(|&it| self.metadata.record(it).to_string());
                    ("llvm.loop.parallel_accesses".into(), groups.collect())
                }
                ("annotation", _) if let Some(part) = Node::of(value) => {
                    self.add_loop_hints(items, part);
                    continue;
                }
                (_, _) if field.starts_with("followup") => (
                    own(&snake_case(field)),
                    vec![self.metadata.record(value).to_string()],
                ),
                (_, "isVectorized") => (
                    "llvm.loop.isvectorized".into(),
                    vec![format!("i32 {}", u8::from(is_set))],
                ),
                (_, "count" | "width" | "initiationinterval") => (own(field), number()),
                (_, "predicateEnable") => (own("predicate.enable"), truth(is_set)),
                (_, "scalableEnable") => (own("scalable.enable"), truth(is_set)),
                ("vectorize" | "distribute", "disable") => (own("enable"), truth(!is_set)),
                ("pipeline", "disable") => (own("disable"), truth(is_set)),
                ("unroll" | "unroll_and_jam", "disable") => {
                    (own(if is_set { "disable" } else { "enable" }), Vec::new())
                }
                // The rest say something only by being there.
                _ if !is_set => continue,
                (_, "disableNonforced") => ("llvm.loop.disable_nonforced".into(), Vec::new()),
                (_, "mustProgress") => ("llvm.loop.mustprogress".into(), Vec::new()),
                ("licm", "disable") => ("llvm.licm.disable".into(), Vec::new()),
                (_, "versioningDisable") => {
                    ("llvm.loop.licm_versioning.disable".into(), Vec::new())
                }
                _ => (own(&snake_case(field).replace('_', ".")), Vec::new()),
            };
            let hint = tuple([string(name)].into_iter().chain(operands));
            items.push(self.metadata.node(hint).to_string());
        }
    }
}

fn snake_case(name: &str) -> String {
    let mut out = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() {
            out.push('_');
        }
        out.push(letter.to_ascii_lowercase());
    }
    out
}
