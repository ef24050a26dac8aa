//! The Pascal unit is translated from the C header. Run with `UPDATE_HEADER=1` to rewrite it.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Read when the tests run, so that one run with `UPDATE_HEADER` renews the header and then the unit.
static HEADER: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/include/race.h")).unwrap()
});

const PREAMBLE: &str = "\
{ The contract between race and its drivers. Generated from race.h; do not edit.

  Units are SI. The world's y axis is a quarter turn anticlockwise from its x axis, angles grow
  anticlockwise, and whatever is sideways is positive to the left. In comments, a name such as
  `OK` or `Segment` stands for RACE_OK or TRaceSegment.

  A driver is a library that exports `function: PRaceDriver; cdecl` as RACE_ENTRY. Records
  only grow at the end, so step through an array with RaceItem or RaceSpanItem, never with SizeOf.
  Licence: MIT OR Apache-2.0. }
unit RaceApi;

{$mode objfpc}
{$packrecords c}

interface
";

const ENDING: &str = "
const
  { The name to export the entry under, as in `exports Entry name RACE_ENTRY`. }
  RACE_ENTRY = {$ifdef DARWIN}'_' + {$endif}'race_driver_entry';

{ A pointer to an item of a list, as in PRaceSegment(RaceItem(Track^.segments, 0)). }
function RaceItem(const List: TRaceList; Index: UInt32): Pointer;

{ The same for a span of the situation, as in PRaceNearby(RaceSpanItem(Now, Now^.nearby, 0)). }
function RaceSpanItem(Situation: PRaceSituation; const Span: TRaceSpan; Index: UInt32): Pointer;

implementation

function RaceItem(const List: TRaceList; Index: UInt32): Pointer;
begin
  Result := PByte(List.items) + UInt64(Index) * List.stride;
end;

function RaceSpanItem(Situation: PRaceSituation; const Span: TRaceSpan; Index: UInt32): Pointer;
begin
  Result := PByte(Situation) + Span.offset + UInt64(Index) * Span.stride;
end;

end.
";

/// Each constant, start of a struct, member and end of a struct, with the lines of its comment.
fn declarations() -> Vec<(Vec<&'static str>, String)> {
    let body = &HEADER[HEADER.find("/**").unwrap()..HEADER.find("/* A pointer to item").unwrap()];
    let (mut found, mut comment, mut code) = (Vec::new(), Vec::new(), String::new());
    for line in body.lines().map(str::trim).filter(|line| !["", "/**", "*/"].contains(line)) {
        match line.strip_prefix('*') {
            Some(text) => comment.push(text.trim()),
            None => code += line,
        }
        if !code.is_empty() && !code.ends_with(',') {
            found.push((std::mem::take(&mut comment), std::mem::take(&mut code)));
        }
    }
    found
}

fn struct_name(code: &str) -> Option<&str> {
    code.strip_prefix("typedef struct ")?.strip_suffix(" {")
}

/// `RaceRoadPoint` for `race_road_point`.
fn camel_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn pascal_type(c_type: &str) -> String {
    let c_type = c_type.replace("const ", "").replace("struct ", "").replace(' ', "");
    let (base, stars) = (c_type.trim_end_matches('*'), c_type.matches('*').count());
    let name = match base {
        "void" => return "P".repeat(stars - 1) + "Pointer",
        "char" => "AnsiChar".into(),
        "double" => "Double".into(),
        "uint8_t" => "Byte".into(),
        "int32_t" => "Int32".into(),
        "uint32_t" => "UInt32".into(),
        "uint64_t" => "UInt64".into(),
        record if stars == 0 => format!("T{}", camel_case(record)),
        record => camel_case(record),
    };
    "P".repeat(stars) + &name
}

/// The name and Pascal type of a member or an argument.
fn variable(code: &str) -> (&str, String) {
    if let Some((result, rest)) = code.split_once("(*") {
        let (name, arguments) = rest.trim_end_matches(')').split_once(")(").unwrap();
        let arguments =
            arguments.split(',').map(variable).map(|(name, kind)| format!("{name}: {kind}"));
        let arguments = arguments.collect::<Vec<_>>().join("; ");
        return match result.trim() {
            "void" => (name, format!("procedure({arguments}); cdecl")),
            result => (name, format!("function({arguments}): {}; cdecl", pascal_type(result))),
        };
    }
    let (c_type, name) = code.split_at(code.rfind([' ', '*']).unwrap() + 1);
    match name.trim_end_matches(']').split_once('[') {
        Some((name, length)) => {
            let last =
                length.parse::<u32>().map_or(format!("{length} - 1"), |n| (n - 1).to_string());
            (name, format!("array[0..{last}] of {}", pascal_type(c_type)))
        }
        None => (name, pascal_type(c_type)),
    }
}

fn translate() -> String {
    let (mut constants, mut pointers, mut records) = (String::new(), String::new(), String::new());
    for (comment, code) in declarations() {
        let comment =
            |indent| comment.iter().map(|line| format!("{indent}// {line}\n")).collect::<String>();
        if let Some(constant) = code.strip_prefix("#define ") {
            constants += &format!("{}  {};\n", comment("  "), constant.replacen(' ', " = ", 1));
        } else if let Some(name) = struct_name(&code).map(camel_case) {
            pointers += &format!("  P{name} = ^T{name};\n");
            records += &format!("\n{}  T{name} = record\n", comment("  "));
        } else if code.starts_with('}') {
            records += "  end;\n";
        } else {
            let (name, kind) = variable(code.trim_end_matches(';'));
            records += &format!("{}    {name}: {kind};\n", comment("    "));
        }
    }
    format!("{PREAMBLE}\nconst\n{constants}\ntype\n{pointers}{records}{ENDING}")
}

#[test]
fn the_pascal_unit_is_that_of_todays_header() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("pascal/raceapi.pas");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, translate()).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().lines().eq(translate().lines()),
        "raceapi.pas is stale: run `UPDATE_HEADER=1 cargo test -p race-api --test pascal`"
    );
}

#[test]
#[ignore = "needs Free Pascal"]
fn pascal_and_c_lay_out_every_record_alike() {
    let (mut c, mut pascal, mut record) = (String::new(), String::new(), String::new());
    for (_, code) in declarations() {
        if let Some(name) = struct_name(&code) {
            record = name.into();
        } else if !code.starts_with(['#', '}']) {
            let (member, name) = (variable(code.trim_end_matches(';')).0, camel_case(&record));
            c += &format!(
                "printf(\"{record} %zu {member} %zu\\n\", sizeof({record}), offsetof({record}, {member}));\n"
            );
            pascal += &format!(
                "WriteLn('{record} ', SizeOf(T{name}), ' {member} ', PtrUInt(@P{name}(nil)^.{member}));\n"
            );
        }
    }
    let (root, folder) = (env!("CARGO_MANIFEST_DIR"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    let run = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let c = format!("#include <stdio.h>\n#include <race.h>\nint main(void) {{\n{c}}}\n");
    fs::write(folder.join("in_c.c"), c).unwrap();
    fs::write(folder.join("in_pascal.pas"), format!("uses RaceApi;\nbegin\n{pascal}end.\n"))
        .unwrap();
    run("cc", &[&format!("-I{root}/include"), "in_c.c", "-o", "in_c"]);
    run("fpc", &["-B", &format!("-Fu{root}/pascal"), "-FU.", "in_pascal.pas"]);
    let layout = run("./in_c", &[]);
    assert!(layout.contains("race_controls") && layout == run("./in_pascal", &[]));
}
