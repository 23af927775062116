//! The page of `--trace-html`, in Chromium. A script that is appended to it acts as the user.

use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::{Folder, Ran};

crate::tests!(
    the_page_steps_filters_and_keeps_text_as_text,
    the_page_handles_ten_thousand_rewrites
);

/// `LAMINIR_BROWSER`, or else a Chromium on the path. With neither, these tests are ignored.
pub fn browser() -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let mut known = folders
        .iter()
        .flat_map(|it| ["chromium", "chromium-browser", "google-chrome"].map(|name| it.join(name)));
    std::env::var_os("LAMINIR_BROWSER")
        .map(PathBuf::from)
        .or_else(|| known.find(|path| path.is_file()))
}

const HELPERS: &str = r#"
    const one = selector => document.querySelector(selector);
    const texts = selector => [...document.querySelectorAll(selector)].map(found => found.textContent.trim());
    const press = key => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const type = text => { one("input").value = text; one("input").dispatchEvent(new Event("input")); };
    const seen = {};"#;

/// Traces `text`, runs `script` in the page, and returns what that puts in `seen`.
fn visit(folder: &Folder, text: &str, flags: &str, script: &str) -> Json {
    folder.write("in.mlir", text);
    folder
        .run(&format!(
            "opt in.mlir {flags} --trace-html trace.html -o out.mlir"
        ))
        .ends(0, &[]);
    let report = "document.body.textContent = '@@' + JSON.stringify(seen).replace(/[<>&]/g, c => '\\\\u00' + c.charCodeAt(0).toString(16)) + '@@';";
    folder.write(
        "test.html",
        &format!(
            "{}<script>{{{HELPERS}{script};{report}}}</script>",
            folder.read("trace.html")
        ),
    );
    let mut command = Command::new(browser().expect("there is a browser"));
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    command.args([
        "--disable-component-update",
        "--disable-sync",
        "--window-size=1200,700",
        "--dump-dom",
    ]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path("in.mlir").metadata().unwrap()) == 0 {
        // As root it does not start otherwise.
        command.arg("--no-sandbox");
    }
    command
        .arg(format!(
            "--user-data-dir={}",
            folder.path("profile").display()
        ))
        .arg(folder.path("test.html"));
    let page = Ran::of(&mut command).ends(0, &[]).output;
    serde_json::from_str(page.split("@@").nth(1).expect("the script reports"))
        .expect("the script ran to its end")
}

fn the_page_steps_filters_and_keeps_text_as_text(folder: &Folder) {
    let markup = "</script><!--<img src=x><b>DATA &amp;";
    let text = format!(
        r#"func.func @"<b>"(%x: i32) -> i32 {{
          %zero = arith.constant 0 : i32
          %y = arith.addi %x, %zero {{note = "{markup}"}} : i32 loc("<b>é.c":3:4)
          %z = arith.muli %y, %x : i32
          return %z : i32
        }}"#
    );
    let script = r##"
        seen.rows = texts(".step .name");
        one("#next").click();
        seen.fold = [texts("#title, #place"), texts(".removed"), texts(".added")];
        press("ArrowDown");
        seen.next = texts("#title, .removed");
        type("addi:addi_zero");
        seen.filtered = texts(".step .name");
        type("nothing");
        seen.none = texts("#title, #diff div");
        type("");
        one(".step").click();
        seen.pass = texts("#title");
        seen.markup = texts("b, img").length;"##;
    let expected = json!({
        "rows": ["--canonicalize", "arith.addi:addi_zero", "arith.constant:erase-dead"],
        "fold": [
            ["Rewrite 1: arith.addi:addi_zero", "@<b> at <b>é.c:3:4"],
            [format!("%3 = arith.addi %arg1, %c0_i32_2 {{note = \"{markup}\"}} : i32"), "%4 = arith.muli %3, %arg1 : i32"],
            ["%4 = arith.muli %arg1, %arg1 : i32"],
        ],
        "next": ["Rewrite 2: arith.constant:erase-dead", "%c0_i32_2 = arith.constant 0 : i32"],
        "filtered": ["arith.addi:addi_zero"],
        "none": ["No step matches the filter"],
        "pass": ["Pass --canonicalize"],
        "markup": 0,
    });
    assert_eq!(visit(folder, &text, "--canonicalize", script), expected);
}

fn the_page_handles_ten_thousand_rewrites(folder: &Folder) {
    let sums: String = (1..=25)
        .map(|i| format!("%{i} = arith.addi %{}, %zero : i8\n", i - 1))
        .collect();
    let function = |n| {
        format!(
            "func.func @f{n}(%0: i8) -> i8 {{\n%zero = arith.constant 0 : i8\n{sums}return %25 : i8\n}}\n"
        )
    };
    let script = r##"
        press("End");
        one("#whole").click();
        seen.last = texts("#title, #diff .same, #diff .added, [aria-selected=true] .number");
        seen.isLight = document.querySelectorAll("*").length < 400;
        type("erase-dead");
        seen.count = texts("#count");"##;
    let last = [
        "Rewrite 10400: arith.constant:erase-dead",
        "10400",
        "func.func @f399(%arg1: i8) -> i8 {",
        "return %arg1 : i8",
        "}",
    ];
    let expected = json!({ "last": last, "isLight": true, "count": ["400 of 10800"] });
    assert_eq!(
        visit(
            folder,
            &(0..400).map(function).collect::<String>(),
            "--canonicalize",
            script
        ),
        expected
    );
}
