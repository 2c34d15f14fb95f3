//! `isel explain`, `isel rules`, and the options that show or switch off rules.

use serde_json::{Value, json};

use crate::command::{MIX, Ran, assert_has, isel, mix_with, run_on};

fn line_of(piece: &str) -> usize {
    MIX.lines().position(|line| line.contains(piece)).unwrap() + 1
}

fn json_of(ran: Ran) -> Value {
    serde_json::from_str(&ran.output()).unwrap()
}

#[test]
fn the_winner_is_named_with_its_place_and_what_it_folds() {
    let text = run_on(MIX, "explain --mcpu gfx906").output();
    assert_has(&text, &["  won   widening_fma_mix_unclamped (", "mix.rs:", "V_FMA_MIX_F32"]);
    let report = json_of(run_on(MIX, "explain --mcpu gfx906 --json"));
    let decisions = report[0]["decisions"].as_array().unwrap();
    let mix = decisions.iter().find(|it| it["winner"]["name"] == "widening_fma_mix_unclamped");
    let folded = ["G_CONSTANT", "G_LSHR", "G_TRUNC", "G_FPEXT", "G_FNEG"].map(line_of);
    assert_eq!(mix.unwrap()["folded"], json!(folded));
}

#[test]
fn a_loser_gives_its_first_failed_check() {
    let line = format!("explain --line {}", line_of("G_FMA"));
    let text = run_on(MIX, &format!("{line} --mcpu gfx900")).output();
    assert_has(&text, &["needs has_fma_mix, which gfx900 lacks", "%sum is in vgpr, not in sgpr"]);
    let plain = mix_with("G_FMA %negated", "G_FMA %pair");
    assert_has(
        &run_on(plain, &format!("{line} --mcpu gfx906")).output(),
        &["the guard `", "is_half()"],
    );
}

#[test]
fn a_folded_line_is_explained_by_its_user() {
    let text =
        run_on(MIX, &format!("explain --mcpu gfx906 --line {}", line_of("G_FPEXT"))).output();
    assert_has(&text, &[&format!("line {}, select", line_of("G_FMA")), "won   widening_fma_mix"]);
    run_on(MIX, "explain --mcpu gfx906 --line 3").assert_refused(&["no rule meets this line"]);
}

#[test]
fn a_function_is_chosen_by_name() {
    let two = format!("{MIX}{}", mix_with("scale_high_half", "other"));
    let text = run_on(&two, "explain --mcpu gfx906 --function other").output();
    assert!(text.starts_with("other on gfx906") && !text.contains("scale_high_half"), "{text}");
    run_on(&two, "explain --mcpu gfx906 --function otter")
        .assert_refused(&["the nearest is `other`"]);
}

#[test]
fn an_error_shows_the_nearest_misses() {
    let odd = "%odd:_(s7) = G_TRUNC %pair\n    %square:_(s7) = G_MUL %odd, %odd\n    \
               %half:_(s16) = G_ZEXT %square";
    run_on(mix_with("%half:_(s16) = G_TRUNC %shifted", odd), "select --mcpu gfx906")
        .assert_refused(&["cannot select G_MUL", "note: rule ", "%square"]);
}

#[test]
fn rules_are_listed_for_a_cpu_and_filtered() {
    let list = |options| Ran::of(&mut isel(".", &format!("rules {options}"))).output();
    assert_has(&list("--mcpu gfx906 --opcode G_FMA"), &["widening_fma_mix_unclamped"]);
    assert_eq!(list("--mcpu gfx900 --name fma_mix --stage select"), "");
    let rows: Value = serde_json::from_str(&list("--mcpu gfx906 --json")).unwrap();
    let rows = rows.as_array().unwrap();
    assert!(rows.len() > 1000 && rows.iter().all(|row| row["root"] != ""));
}

#[test]
fn rules_are_counted_on_files() {
    let rows = json_of(run_on(MIX, "rules --mcpu gfx906 --opcode G_FMA --json"));
    let fired = rows.as_array().unwrap().iter().filter(|row| row["fired"] != 0);
    let fired: Vec<_> = fired.map(|row| (&row["rule"]["name"], &row["fired"])).collect();
    assert_eq!(fired, [(&json!("widening_fma_mix_unclamped"), &json!(1))]);
    let unused = run_on(MIX, "rules --mcpu gfx906 --name widening_fma_mix --unused").output();
    assert!(unused.contains("_clamped") && !unused.contains("_unclamped"), "{unused}");
}

#[test]
fn a_table_is_drawn() {
    let graph = Ran::of(&mut isel(".", "rules --mcpu gfx906 --opcode G_FMA --dot")).output();
    assert_has(&graph, &["digraph {", "\"bank of root\"", "\"rule widening_fma_mix_unclamped\""]);
    Ran::of(&mut isel(".", "rules --mcpu gfx906 --opcode G_FMAA --dot"))
        .assert_refused(&["the nearest is `G_FMA"]);
}

#[test]
fn an_annotation_names_a_rule_that_can_be_switched_off() {
    let annotated = run_on(MIX, "select --mcpu gfx906 --annotate").output();
    let comment = annotated.lines().find(|line| line.contains("V_FMA_MIX_F32")).unwrap();
    let (name, place) = comment.split_once(" ; ").unwrap().1.split_once(" (").unwrap();
    let place = place.trim_end_matches(')');
    for rule in [name, "widening", place, place.rsplit('/').next().unwrap()] {
        let selected = run_on(MIX, &format!("select --mcpu gfx906 --disable-rule {rule}")).output();
        assert!(selected.contains("V_CVT_F32_F16") && !selected.contains("MIX"), "{rule}");
    }
    run_on(MIX, "select --mcpu gfx906 --disable-rule widenning")
        .assert_refused(&["the nearest is `widening`"]);
}

#[test]
fn the_log_has_spans_for_passes_and_events_for_rules() {
    let mut command = isel(env!("CARGO_MANIFEST_DIR"), "select --mcpu gfx906 examples/mix.mir");
    let log = Ran::of(command.env("RUST_LOG", "debug")).err;
    assert_has(
        &log,
        &["scale_high_half", "stage=\"select\"", "rule=\"widening_fma_mix_unclamped\""],
    );
    assert_eq!(run_on(MIX, "select --mcpu gfx906").err, "");
}
