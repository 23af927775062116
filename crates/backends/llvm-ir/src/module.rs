//! The ops that are directly in a module, but for the code of functions.

use laminir::prelude::*;
use laminir_llvm::metadata::{ModuleFlag, Node};
use laminir_llvm::{self as llvm, Content, GlobalVisibility, Linkage, UnnamedAddr};

use crate::metadata::{string, tuple};
use crate::text::{flag, identifier, put, quoted, symbol};
use crate::{Writer, attributes, target};

/// The name of `op` without `llvm.`, unless it is of another dialect.
pub(crate) fn mnemonic(body: &Body, op: Op) -> Result<&'static str, String> {
    let kind = body.kind(op);
    let name = kind
        .name()
        .strip_prefix("llvm.")
        .filter(|_| kind.is_registered());
    name.ok_or_else(|| {
        "is not of the llvm dialect, so it cannot be written as LLVM IR; lower it first".into()
    })
}

/// What stands before `global` or the result of a function, but for the linkage.
pub(crate) fn visibility(
    dso_local: bool,
    visibility: GlobalVisibility,
    linkage: Linkage,
) -> String {
    let is_local = matches!(linkage, Linkage::Internal | Linkage::Private);
    flag(dso_local, "dso_local")
        + &flag(
            visibility != GlobalVisibility::Default && !is_local,
            &visibility.to_string(),
        )
}

pub(crate) fn linkage(linkage: Linkage) -> String {
    flag(linkage != Linkage::External, &linkage.to_string())
}

pub(crate) fn unnamed_addr(kind: Option<UnnamedAddr>) -> String {
    let kind = kind.unwrap_or_default();
    flag(kind != UnnamedAddr::None, &kind.to_string())
}

pub(crate) fn comdat(path: SymbolPath) -> String {
    let selector = path.names().last().map_or("", |name| name.as_str());
    format!("comdat({})", identifier('$', selector))
}

/// The sections of the text that ops add to.
#[derive(Default)]
struct Sections {
    comdats: String,
    globals: String,
    functions: String,
    constructors: Vec<String>,
    destructors: Vec<String>,
    has_debug_version: bool,
}

impl Writer<'_> {
    pub(crate) fn module(&mut self) -> Result<String> {
        let module = self.module;
        let root = module.root();
        if !module.is::<Module>(root) {
            return Err(module.error_at(root, "is no module, so it cannot be written as LLVM IR"));
        }
        let mut sections = Sections::default();
        for op in module
            .regions(root)
            .iter()
            .flat_map(|&region| module.blocks(region))
            .flat_map(|block| module.ops(block))
        {
            self.symbol(op, &mut sections)?;
        }
        self.define_records();
        self.add_module_metadata(sections.has_debug_version);

        for (name, entries) in [
            ("ctors", &sections.constructors),
            ("dtors", &sections.destructors),
        ] {
            if !entries.is_empty() {
                let ty = format!("[{} x {{ i32, ptr, ptr }}]", entries.len());
                put!(
                    sections.globals,
                    "@llvm.global_{name} = appending global {ty} [{}]\n",
                    entries.join(", ")
                );
            }
        }
        let mut declarations = String::new();
        for (name, (result, parameters)) in &self.intrinsics {
            if module.symbol_in(root, name).is_none() {
                put!(
                    declarations,
                    "declare {result} {}({parameters})\n",
                    identifier('@', name)
                );
            }
        }
        let mut metadata = String::new();
        self.metadata
            .write(&mut metadata)
            .map_err(|problem| module.error_at(root, problem))?;

        let header = target::header(module);
        let functions = sections.functions.trim_start();
        let all: [&str; 7] = [
            &header,
            &self.types.definitions,
            &sections.comdats,
            &sections.globals,
            functions,
            &declarations,
            &metadata,
        ];
        Ok(all
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect::<Vec<_>>()
            .join("\n"))
    }

    fn symbol(&mut self, op: Op, sections: &mut Sections) -> Result {
        let module = self.module;
        let refuse = |problem| module.error_at(op, problem);
        mnemonic(module, op).map_err(refuse)?;
        if module
            .symbol_name(op)
            .is_some_and(|name| name.is_empty() || name.contains('\0'))
        {
            return Err(refuse(
                "needs a name that is not empty and has no zero byte".into(),
            ));
        }
        let Some(body) = module.nested(op) else {
            return self.bodiless_symbol(op, sections).map_err(refuse);
        };

        let root = body.root();
        if let Some(function) = body.cast::<llvm::Func>(root) {
            return self.function(body, &function, &mut sections.functions);
        }
        let region = body.regions(root)[0];
        let computed = body
            .entry(region)
            .map(|_| self.initializer(body, region))
            .transpose()?;
        let line = match (
            body.cast::<llvm::Global>(root),
            body.cast::<llvm::Alias>(root),
            computed,
        ) {
            (Some(global), _, computed) => self.global(&global, computed.map(|it| it.1)),
            (_, Some(alias), Some((ty, address))) => self.alias(&alias, ty, &address),
            _ => Err("cannot be directly in a module of LLVM".into()),
        };
        put!(sections.globals, "{}\n", line.map_err(refuse)?);
        Ok(())
    }

    fn bodiless_symbol(&mut self, op: Op, sections: &mut Sections) -> Result<(), String> {
        let module = self.module;
        if let Some(list) = module.cast::<llvm::GlobalCtors>(op) {
            sections.constructors.extend(self.entries(
                &list.functions,
                list.priorities,
                list.data,
            )?);
        } else if let Some(list) = module.cast::<llvm::GlobalDtors>(op) {
            sections.destructors.extend(self.entries(
                &list.functions,
                list.priorities,
                list.data,
            )?);
        } else if module.is::<llvm::Comdat>(op) {
            for selector in module
                .walk(op)
                .filter_map(|op| module.cast::<llvm::ComdatSelector>(op))
            {
                put!(
                    sections.comdats,
                    "{} = comdat {}\n",
                    identifier('$', selector.name),
                    selector.kind
                );
            }
        } else if let Some(function) = module.cast::<llvm::IFunc>(op) {
            let keywords = linkage(function.linkage)
                + &visibility(
                    function.dso_local,
                    function.global_visibility,
                    function.linkage,
                );
            let ty = self.types.text(function.function_type)?;
            put!(
                sections.globals,
                "{} ={keywords} ifunc {ty}, ptr {}\n",
                symbol(function.name),
                symbol(function.resolver)
            );
        } else if let Some(linker) = module.cast::<llvm::LinkerOptions>(op) {
            let options = self.metadata.node(tuple(linker.options.iter().map(string)));
            self.metadata.add_to("llvm.linker.options", options);
        } else if let Some(list) = module.cast::<llvm::ModuleFlags>(op) {
            for flag in list.flags.iter().filter_map(|&flag| Node::of(flag)) {
                sections.has_debug_version |= flag.text("key") == Some("Debug Info Version");
                self.add_module_flag(flag)?;
            }
        } else {
            return Err("cannot be directly in a module of LLVM".into());
        }
        Ok(())
    }

    /// The items of `@llvm.global_ctors`.
    fn entries(
        &mut self,
        functions: &[Ident],
        priorities: &[Attribute],
        data: &[Attribute],
    ) -> Result<Vec<String>, String> {
        let mut entries = Vec::new();
        for ((&function, priority), &data) in functions.iter().zip(priorities).zip(data) {
            let data = self.content(&Content::of(data, llvm::ptr())?, llvm::ptr())?;
            let priority = priority.as_i64().unwrap_or(0);
            entries.push(format!(
                "{{ i32, ptr, ptr }} {{ i32 {priority}, ptr {}, ptr {data} }}",
                symbol(function)
            ));
        }
        Ok(entries)
    }

    fn global(
        &mut self,
        global: &llvm::Global,
        computed: Option<String>,
    ) -> Result<String, String> {
        let ty = global.global_type;
        let given = global
            .value
            .map(|value| self.content(&Content::of(value, ty)?, ty))
            .transpose()?;
        let content = match (global.linkage, given.or(computed)) {
            (Linkage::ExternWeak, _) | (Linkage::External, None) => None,
            // Any content would be right, and zeros cost no room in the file.
            (_, content) => Some(content.unwrap_or_else(|| "zeroinitializer".into())),
        };

        let mut out = format!("{} =", symbol(global.name));
        out += &if content.is_some() {
            linkage(global.linkage)
        } else {
            format!(" {}", global.linkage)
        };
        out += &visibility(global.dso_local, global.global_visibility, global.linkage);
        out += &flag(global.is_thread_local, "thread_local");
        out += &unnamed_addr(global.unnamed_addr);
        out += &flag(
            global.address_space != 0,
            &format!("addrspace({})", global.address_space),
        );
        out += &flag(global.externally_initialized, "externally_initialized");
        put!(
            out,
            " {} {}",
            if global.constant {
                "constant"
            } else {
                "global"
            },
            self.types.text(ty)?
        );
        content.iter().for_each(|content| put!(out, " {content}"));

        global
            .section
            .iter()
            .for_each(|name| put!(out, ", section {}", quoted(name)));
        global
            .comdat
            .iter()
            .for_each(|&path| put!(out, ", {}", comdat(path)));
        out += &attributes::optional_alignment(global.alignment)?;
        for &variable in global.dbg_exprs.unwrap_or_default() {
            put!(out, ", !dbg {}", self.global_variable(variable));
        }
        Ok(out + &attributes::passthrough(global.target_specific_attrs.unwrap_or_default())?)
    }

    fn alias(
        &mut self,
        alias: &llvm::Alias,
        pointer_type: Type,
        address: &str,
    ) -> Result<String, String> {
        let keywords = linkage(alias.linkage)
            + &visibility(alias.dso_local, alias.global_visibility, alias.linkage)
            + &flag(alias.is_thread_local, "thread_local")
            + &unnamed_addr(alias.unnamed_addr);
        // Before an expression, LLVM takes no type.
        let pointer = flag(address.starts_with('@'), &self.types.text(pointer_type)?);
        Ok(format!(
            "{} ={keywords} alias {},{pointer} {address}",
            symbol(alias.name),
            self.types.text(alias.alias_type)?
        ))
    }

    /// A function that is no longer in the module is null.
    fn profiled_call(&mut self, call: &Node) -> String {
        let mut function = |field| {
            let name = SymbolRef::decode(call.get(field)?)?;
            Some(format!(
                "ptr {}",
                self.content(&Content::Address(name), llvm::ptr()).ok()?
            ))
        };
        let [from, to] =
            ["from", "to"].map(|field| function(field).unwrap_or_else(|| "null".into()));
        tuple([from, to, count(call, "count")])
    }

    fn add_module_flag(&mut self, flag: &Node) -> Result<(), String> {
        let behavior = ModuleFlag::BEHAVIORS
            .iter()
            .position(|&word| flag.text("behavior") == Some(word));
        let value = flag.get("value").expect("the field is required");
        let value = match &*value.kind() {
            AttributeKind::String(bytes, _) => string(bytes),
            AttributeKind::Integer(..) => format!(
                "i32 {}",
                value.as_i64().ok_or("has a flag that is too large")? as i32
            ),
            AttributeKind::Array(calls) => tuple(
                calls
                    .iter()
                    .filter_map(|&call| Node::of(call))
                    .map(|call| self.profiled_call(call)),
            ),
            _ => Node::of(value).map(profile_summary).unwrap_or_default(),
        };
        let key = string(
            flag.get("key")
                .and_then(Attribute::as_bytes)
                .unwrap_or_default(),
        );
        let node = self.metadata.node(tuple([
            format!("i32 {}", behavior.unwrap_or(0) + 1),
            key,
            value,
        ]));
        self.metadata.add_to("llvm.module.flags", node);
        Ok(())
    }

    fn add_module_metadata(&mut self, has_debug_version: bool) {
        let attribute = |name| self.module.attribute(self.module.root(), name);
        let mut lists = Vec::new();
        for name in ["llvm.ident", "llvm.commandline"] {
            lists.extend(
                attribute(name)
                    .and_then(Attribute::as_bytes)
                    .map(|text| (name, tuple([string(text)]))),
            );
        }
        let libraries = attribute("llvm.dependent_libraries")
            .and_then(Node::of)
            .map(|it| it.list("libs"));
        for library in libraries
            .unwrap_or_default()
            .iter()
            .filter_map(|it| it.as_bytes())
        {
            lists.push(("llvm.dependent-libraries", tuple([string(library)])));
        }
        if self.debug.is_present && !has_debug_version {
            lists.push((
                "llvm.module.flags",
                tuple(["i32 2", &string("Debug Info Version"), "i32 3"]),
            ));
        }
        for (name, text) in lists {
            let node = self.metadata.node(text);
            self.metadata.add_to(name, node);
        }
    }
}

fn count(record: &Node, field: &str) -> String {
    format!("i64 {}", record.number(field).unwrap_or(0))
}

fn profile_summary(summary: &Node) -> String {
    let mut items = Vec::new();
    for (field, value) in summary.fields() {
        let words = field
            .split('_')
            .map(|word| word[..1].to_uppercase() + &word[1..]);
        let (name, text) = match &*value.kind() {
            AttributeKind::String(format, _) => ("ProfileFormat".into(), string(format)),
            AttributeKind::Float(ratio) => (
                words.collect(),
                format!("double 0x{:016X}", ratio.to_f64().to_bits()),
            ),
            AttributeKind::Array(rows) => {
                let narrow = |row: &Node, field| format!("i32 {}", row.number(field).unwrap_or(0));
                let row = |row: &Node| {
                    tuple([
                        narrow(row, "cut_off"),
                        count(row, "min_count"),
                        narrow(row, "num_counts"),
                    ])
                };
                (
                    words.collect(),
                    tuple(rows.iter().filter_map(|&it| Node::of(it)).map(row)),
                )
            }
            _ => (words.collect::<String>(), count(summary, field)),
        };
        items.push(tuple([string(name), text]));
    }
    tuple(items)
}
