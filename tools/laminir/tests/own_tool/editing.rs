//! `lsp`, over its protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value as Json, json};

use crate::Folder;

crate::tests!(
    diagnostics_follow_edits_and_count_utf16,
    names_lead_to_their_definitions,
    a_broken_file_still_has_answers,
    the_server_outlives_a_verifier_that_panics,
    hover_completion_and_symbols_know_own_dialects,
    a_backtick_stays_in_its_code_span,
    the_server_ends_with_the_editor,
    every_prefix_of_a_file_is_served,
    wrong_messages_are_refused,
    a_uri_may_leave_characters_unescaped,
    a_client_gets_only_the_forms_that_it_takes,
    changes_apply_in_order_with_any_line_ends,
);

const URI: &str = "file:///n%C3%A9.mlir";

/// `«1»` marks a place, and is not part of the text.
const MODULE: &str = r#"«a»#map = affine_map<(d0) -> (d0 + 1)>
module @inner {
  func.func private «h»@"é😀"(i32)
}
func.func private «g»@"é😀"(i32)
func.func @first(«x»%x: i32 loc("else.c":1:1), %box: !toy.box, %c: i1, %n: index) -> i32 {
  %t = «op»toy.twice %box {note = "😀 %x", far = @inner::«h2»@"é😀"} loc("else.c":2:2)
  «r»%r:2 = scf.if %c -> (i32, index) {
    «v1»%v = arith.addi «x2»%x, «x3»%x : i32
    scf.yield «v1u»%v, %n : i32, index
  } else {
    «v2»%v = affine.apply «a2»#map(%n)
    scf.yield «x4»%x, «v2u»%v : i32, index
  }
  call «g2»@"é😀"(%r#0) : (i32) -> ()
  cf.br «b2»^end(«r2»%r#1 : index)
«b»^end(%i: index):
  return «x5»%x : i32
}
func.func @second(«y»%x: «ty»!toy.box) -> !toy.box {
  return «y2»%x : !toy.box
}
"#;

struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    marked: String,
}

fn unmarked(text: &str) -> String {
    text.split('«')
        .map(|part| part.rsplit('»').next().unwrap())
        .collect()
}

impl Editor {
    fn connect(folder: &Folder) -> Self {
        let mut server = folder
            .command("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            output: BufReader::new(server.stdout.take().unwrap()),
            server,
            marked: String::new(),
        }
    }

    fn start(folder: &Folder) -> Self {
        let mut editor = Self::connect(folder);
        assert_eq!(
            editor.request("initialize", json!({}))["result"]["capabilities"]["hoverProvider"],
            true
        );
        editor.send(&json!({ "method": "initialized" }).to_string());
        editor
    }

    fn send(&mut self, text: &str) {
        write!(
            self.server.stdin.as_ref().unwrap(),
            "Content-Length: {}\r\n\r\n{text}",
            text.len()
        )
        .unwrap();
    }

    fn receive(&mut self) -> Json {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.output.read_line(&mut header).unwrap());
        let mut bytes = vec![
            0;
            header
                .trim()
                .strip_prefix("Content-Length: ")
                .unwrap()
                .parse()
                .unwrap()
        ];
        self.output.read_exact(&mut bytes).unwrap();
        let message: Json = serde_json::from_slice(&bytes).unwrap();
        let nulls = message
            .to_string()
            .replace("\"id\":null", "")
            .replace("\"result\":null", "");
        assert!(
            !nulls.contains("\":null"),
            "no other field may be null: {message}"
        );
        message
    }

    fn request(&mut self, method: &str, params: Json) -> Json {
        self.send(
            &json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }).to_string(),
        );
        Some(self.receive())
            .filter(|answer| answer["id"] == 7)
            .unwrap()
    }

    /// Returns the diagnostics.
    fn notify(&mut self, method: &str, params: Json) -> Vec<Json> {
        self.send(
            &json!({ "jsonrpc": "2.0", "method": format!("textDocument/{method}"), "params": params })
                .to_string(),
        );
        self.receive()["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    fn open(&mut self, marked: &str) -> Vec<Json> {
        self.marked = marked.into();
        self.notify(
            "didOpen",
            json!({ "textDocument": { "uri": URI, "text": unmarked(marked) } }),
        )
    }

    fn at(&self, mark: &str) -> Json {
        let before = unmarked(self.marked.split_once(&format!("«{mark}»")).unwrap().0);
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({ "line": before.matches('\n').count(), "character": column })
    }

    fn ask(&mut self, method: &str, mark: &str) -> Json {
        let params = json!({ "textDocument": { "uri": URI }, "position": self.at(mark), "context": { "includeDeclaration": false } });
        self.request(&format!("textDocument/{method}"), params)
            .get("result")
            .unwrap()
            .clone()
    }

    #[track_caller]
    fn leads(&mut self, pairs: &[(&str, &str)]) {
        for (from, to) in pairs {
            assert_eq!(
                self.ask("definition", from)["range"]["start"],
                self.at(to),
                "from {from}"
            );
        }
    }

    fn quit(mut self) {
        assert_eq!(
            self.request("shutdown", Json::Null).get("result"),
            Some(&Json::Null)
        );
        self.send(r#"{"method":"exit"}"#);
        assert!(self.server.wait().unwrap().success());
    }
}

fn each(list: &Json, pointer: &str) -> Vec<Json> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap().clone())
        .collect()
}

const LINKS: [(&str, &str); 9] = [
    ("x2", "x"),
    ("v1u", "v1"),
    ("v2u", "v2"),
    ("r2", "r"),
    ("y2", "y"),
    ("a2", "a"),
    ("b2", "b"),
    ("g2", "g"),
    ("h2", "h"),
];

fn diagnostics_follow_edits_and_count_utf16(folder: &Folder) {
    let mut editor = Editor::start(folder);
    let text = "%s = string.constant \"😀é\" %t = «a»toy.twic«b» %s\r\n// -----\r\nfunc.func @f() -> i8 {\r\n«c»return loc(\"x\":1:1)\r\n}";
    let found = editor.open(text);
    assert_eq!(
        found[0]["range"],
        json!({ "start": editor.at("a"), "end": editor.at("b") })
    );
    assert!(
        found[0]["message"]
            .as_str()
            .unwrap()
            .contains("'toy.twice'")
    );
    assert_eq!(
        (found.len(), &found[1]["range"]["start"]),
        (2, &editor.at("c"))
    );
    let change = json!({ "range": found[0]["range"], "text": "string.length" });
    let about = json!({ "uri": URI });
    assert_eq!(
        editor.notify(
            "didChange",
            json!({ "textDocument": about, "contentChanges": [change] })
        ),
        found[1..]
    );
    assert_eq!(
        editor
            .notify("didClose", json!({ "textDocument": about }))
            .len(),
        0
    );
    editor.quit();
}

fn names_lead_to_their_definitions(folder: &Folder) {
    let mut editor = Editor::start(folder);
    assert_eq!(editor.open(MODULE), [] as [Json; 0]);
    editor.leads(&LINKS);
    assert_eq!(
        each(&editor.ask("references", "x3"), "/range/start"),
        ["x2", "x3", "x4", "x5"].map(|it| editor.at(it))
    );
    assert_eq!(
        each(&editor.ask("references", "g"), "/range/start"),
        [editor.at("g2")]
    );
    editor.open(r#""func.func"() <{sym_name = «d»"f", sym_visibility = "private", function_type = () -> ()}> ({}) : () -> ()
        %0 = "func.constant"() <{value = «u»@f}> : () -> (() -> ())"#);
    editor.leads(&[("u", "d")]);
    editor.quit();
}

fn a_broken_file_still_has_answers(folder: &Folder) {
    let mut editor = Editor::start(folder);
    assert_eq!(
        editor.open(&MODULE.replace("arith.addi", "arith.ad")).len(),
        1
    );
    editor.leads(&LINKS);
    assert_eq!(
        editor.ask("documentSymbol", "x").as_array().unwrap().len(),
        5
    );
    editor.quit();
}

fn the_server_outlives_a_verifier_that_panics(folder: &Folder) {
    let mut editor = Editor::start(folder);
    let found = editor.open(&MODULE.replace("  cf.br", "  toy.fragile\n  cf.br"));
    assert!(
        matches!(&found[..], [only] if only["message"].as_str().unwrap().contains("panicked")),
        "{found:?}"
    );
    editor.leads(&LINKS);
    assert_eq!(editor.open(MODULE), [] as [Json; 0]);
    editor.quit();
}

fn hover_completion_and_symbols_know_own_dialects(folder: &Folder) {
    let mut editor = Editor::start(folder);
    editor.open(MODULE);
    let hovers = [
        ("op", "Doubles what is in the box."),
        ("ty", "A number in a box."),
        ("r2", "`%r`: `index`, result #1 of `scf.if`"),
        ("y2", "`!toy.box`, argument #0"),
        ("a2", "affine_map<(d0) -> (d0 + 1)>"),
    ];
    for (mark, expected) in hovers {
        let hover = editor.ask("hover", mark);
        assert!(
            hover["contents"]["value"]
                .as_str()
                .is_some_and(|it| it.contains(expected)),
            "{hover}"
        );
    }
    let symbols = editor.ask("documentSymbol", "x");
    assert_eq!(
        each(&symbols, "/name"),
        ["inner", "é😀", "é😀", "first", "second"]
    );
    assert_eq!(each(&symbols, "/kind"), [2, 12, 12, 12, 12]);
    assert_eq!(
        [1, 2].map(|at| symbols[at].get("containerName")),
        [Some(&json!("inner")), None]
    );
    editor.open("«x»func.func private @\"\"()");
    assert_eq!(each(&editor.ask("documentSymbol", "x"), "/name"), ["@\"\""]);
    editor.open("func.func @\"é\"(%x: !toy.«t») { %y = «s»toy.t«o»");
    let ops = editor.ask("completion", "o");
    let range = json!({ "start": editor.at("s"), "end": editor.at("o") });
    assert_eq!(
        each(&ops, "/textEdit"),
        ["toy.twice", "toy.fragile"].map(|name| json!({ "newText": name, "range": range }))
    );
    assert_eq!(each(&editor.ask("completion", "t"), "/label"), ["!toy.box"]);
    editor.quit();
}

fn a_backtick_stays_in_its_code_span(folder: &Folder) {
    let mut editor = Editor::start(folder);
    editor.open("func.func @f(«x»%x: tensor<1xi8, \"a`b\">) { return }");
    assert_eq!(
        editor.ask("hover", "x")["contents"]["value"],
        "`%x`: `` tensor<1xi8, \"a`b\"> ``, argument #0"
    );
    editor.quit();
}

fn the_server_ends_with_the_editor(folder: &Folder) {
    let start = |arguments: &str| {
        let mut server = folder
            .command(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Editor {
            output: BufReader::new(server.stdout.take().unwrap()),
            server,
            marked: String::new(),
        }
    };
    let mut stand_in = start("lsp").server;
    let mut editor = start(&format!("lsp --stdio --clientProcessId={}", stand_in.id()));
    assert!(editor.request("initialize", json!({}))["result"].is_object());

    let _open_input = editor.server.stdin.take().filter(|_| cfg!(unix));
    stand_in.kill().unwrap();
    stand_in.wait().unwrap();
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

fn every_prefix_of_a_file_is_served(folder: &Folder) {
    let mut editor = Editor::start(folder);
    let text = unmarked(MODULE);
    for (end, _) in text.char_indices() {
        let found = editor.open(&format!("{}«end»", &text[..end]));
        assert!(
            found
                .iter()
                .all(|it| !it["message"].as_str().unwrap().contains("panicked")),
            "{end}"
        );
        for method in [
            "hover",
            "definition",
            "references",
            "completion",
            "documentSymbol",
        ] {
            editor.ask(method, "end");
        }
    }
    editor.quit();
}

fn a_client_gets_only_the_forms_that_it_takes(folder: &Folder) {
    let formats = json!(["markdown", "plaintext"]);
    let everything = json!({
        "general": { "positionEncodings": ["utf-8"] },
        "textDocument": {
            "hover": { "contentFormat": formats },
            "completion": { "completionItem": { "documentationFormat": formats } },
            "publishDiagnostics": { "relatedInformation": true },
        },
    });
    for (capabilities, is_rich) in [(everything, true), (json!({}), false)] {
        let mut editor = Editor::connect(folder);
        let answer = editor.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(
            answer["result"]["capabilities"]["positionEncoding"],
            "utf-16"
        );
        let error = editor
            .open("«a»%a = ub.«b»poison : i8\n%a = ub.poison : i8")
            .remove(0);
        assert_eq!(
            error.pointer("/relatedInformation/0/location/range/start"),
            is_rich.then_some(&editor.at("a"))
        );
        assert_eq!(
            error["message"].as_str().unwrap().contains("\nnote: "),
            !is_rich
        );
        let kind = if is_rich { "markdown" } else { "plaintext" };
        assert_eq!(editor.ask("hover", "b")["contents"]["kind"], kind);
        assert_eq!(
            editor.ask("completion", "b")[0]["documentation"]["kind"],
            kind
        );
        editor.quit();
    }
}

fn changes_apply_in_order_with_any_line_ends(folder: &Folder) {
    let mut editor = Editor::start(folder);
    let at = |line: u32, character: u32| json!({ "line": line, "character": character });
    let found = editor.open("// 😀\r%a = string.constant \"😀\r\n");
    assert_eq!(
        found[0]["range"],
        json!({ "start": at(1, 21), "end": at(1, 24) })
    );
    // A column past the end of a line means that end, and each change sees the one before it.
    let changes = [(at(1, 99), "\"\n"), (at(2, 0), "oops"), (at(9, 0), "\n")]
        .map(|(place, text)| json!({ "range": { "start": place, "end": place }, "text": text }));
    let found = editor.notify(
        "didChange",
        json!({ "textDocument": { "uri": URI }, "contentChanges": changes }),
    );
    assert_eq!(
        found[0]["range"],
        json!({ "start": at(2, 0), "end": at(2, 4) })
    );
    // Half of a pair, a whole one, and a backslash before five letters.
    let change = json!({ "textDocument": { "uri": URI }, "contentChanges": [{ "text": "%a = string.constant \"X\" oops" }] });
    let message = json!({ "method": "textDocument/didChange", "params": change });
    editor.send(
        &message
            .to_string()
            .replace('X', r"\ud83d\ud83d\uDE00\\\\ud83d"),
    );
    assert_eq!(
        editor.receive()["params"]["diagnostics"][0]["range"]["start"],
        at(0, 34)
    );
    editor.quit();
}

fn wrong_messages_are_refused(folder: &Folder) {
    let mut editor = Editor::connect(folder);
    assert_eq!(
        editor.request("shutdown", Json::Null)["error"]["code"],
        -32002
    );
    editor.request("initialize", json!({}));
    assert_eq!(
        editor.request("initialize", json!({}))["error"]["code"],
        -32600
    );
    editor.send(r#"{"id":3,"result":null}"#);
    editor.send(r#"{"id":"four","method":4}"#);
    let refusal = editor.receive();
    assert_eq!(
        [&refusal["id"], &refusal["error"]["code"]],
        [&json!("four"), &json!(-32600)]
    );
    editor.send("{oops");
    assert_eq!(editor.receive()["error"]["code"], -32700);
    assert_eq!(
        editor.request("textDocument/dance", json!([]))["error"]["code"],
        -32601
    );
    assert_eq!(
        editor.request(
            "textDocument/hover",
            json!({ "textDocument": { "uri": URI } })
        )["error"]["code"],
        -32602
    );
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

fn a_uri_may_leave_characters_unescaped(folder: &Folder) {
    let mut editor = Editor::start(folder);
    let about = json!({ "uri": "file:///[é] a.mlir", "text": "func.func private @f()" });
    let params = json!({ "textDocument": about });
    assert_eq!(editor.notify("didOpen", params.clone()), [] as [Json; 0]);
    let symbols = editor.request("textDocument/documentSymbol", params);
    assert_eq!(
        each(&symbols["result"], "/location/uri"),
        ["file:///%5B%C3%A9%5D%20a.mlir"]
    );
    editor.quit();
}
