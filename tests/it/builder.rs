//! Functions that are built in memory.

use isel::mir::{Denormal, Denormals, FloatMode, Progress};
use isel::prelude::*;
use isel::text::body_to_string;

use crate::command::assert_has;

/// The function before and after selection.
fn select(
    cpu: &str,
    body: impl FnOnce(&mut Builder),
) -> Result<(Progress, String, String), isel::Error> {
    let selector = isel::selector(cpu)?;
    let mut build = Builder::new("f", selector.subtarget());
    body(&mut build);
    let mut function = build.finish()?;
    let (progress, generic) = (function.progress, body_to_string(&function, selector.subtarget()));
    selector.select(&mut function)?;
    Ok((progress, generic, body_to_string(&function, selector.subtarget())))
}

#[test]
fn it_builds_what_the_text_would_say() {
    let (progress, generic, _) = select("gfx906", |build| {
        let address = build.argument(p1, vgprs(0, 2));
        let loaded = build.load(s32, address, 2);
        let (tenth, half) = (build.float(s32, 0.1), build.float(s16, -1.5));
        let wide = build.op_as(G_FPEXT, s32, [half]);
        build.set_flags(InstFlags::NNAN);
        let is_less = build.compare(F_OLT, loaded, tenth);
        build.set_flags(InstFlags::empty());
        let chosen = build.op(G_SELECT, [is_less, loaded, wide]);
        let late = build.argument(s32, sgprs(4, 1));
        let [sum, _] = build.inst(G_UADDO, [s32, s1], &[chosen.into(), late.into()]);
        build.store(sum, address, 4);
        build.inst(S_ENDPGM, [], &[0.into()]);
    })
    .unwrap();
    assert_eq!(progress, Progress::Legalized);
    let expected = "bb.0:
  liveins: $vgpr0_vgpr1, $sgpr4
  %0:_(p1) = COPY $vgpr0_vgpr1
  %7:_(s32) = COPY $sgpr4
  %1:_(s32) = G_LOAD %0 :: (load (s32), align 2, addrspace 1)
  %2:_(s32) = G_FCONSTANT float 0x3FB99999A0000000
  %3:_(s16) = G_FCONSTANT half 0xHBE00
  %4:_(s32) = G_FPEXT %3
  %5:_(s1) = nnan G_FCMP floatpred(olt), %1, %2
  %6:_(s32) = G_SELECT %5, %1, %4
  %8:_(s32), %9:_(s1) = G_UADDO %6, %7
  G_STORE %8, %0 :: (store (s32), addrspace 1)
  S_ENDPGM 0
";
    assert_eq!(generic, expected);
}

#[test]
fn banks_are_the_callers_or_the_selectors() {
    for (bank, progress, opcode) in [
        (isel::mir::Bank::NONE, Progress::Legalized, "S_MUL_I32"),
        (Vgpr, Progress::Banked, "V_MUL_LO_U32"),
    ] {
        let outcome = select("gfx906", |build| {
            build.set_bank(bank);
            let value = build.argument(s32, sgprs(4, 1));
            let square = build.op(G_MUL, [value, value]);
            build.ret(SI_RETURN, &[(vgprs(0, 1), square)]);
        });
        let (built, _, selected) = outcome.unwrap();
        assert_eq!(built, progress);
        assert_has(&selected, &[opcode]);
    }
}

#[test]
fn the_mode_decides_what_may_be_selected() {
    let flushed = Denormals::both(Denormal::Flushed);
    for (other, is_mix) in [(flushed, true), (Denormals::default(), false)] {
        let outcome = select("gfx900", |build| {
            build.set_mode(FloatMode { single: flushed, other, ..FloatMode::default() });
            let [a, b] = [0, 1].map(|index| build.argument(s32, vgprs(index, 1)));
            let half = build.op_as(G_TRUNC, s16, [a]);
            let wide = build.op_as(G_FPEXT, s32, [half]);
            let sum = build.op(G_FMAD, [wide, b, b]);
            build.ret(SI_RETURN, &[(vgprs(0, 1), sum)]);
        });
        assert_eq!(outcome.unwrap().2.contains("V_MAD_MIX_F32"), is_mix);
    }
}

#[test]
fn mistakes_are_errors() {
    type Mistake = fn(&mut Builder, isel::mir::Value);
    let rows: [(Mistake, &str); 9] = [
        (
            |build, value| {
                let short = build.constant(s16, 1);
                build.op(G_ADD, [value, short]);
            },
            "in `%2:_(s32) = G_ADD %0, %1`: mismatched types",
        ),
        (|build, value| _ = build.op(G_FMA, [value]), "G_FMA takes 3 sources, not 1"),
        (|build, value| _ = build.op(G_FPEXT, [value]), "use `op_as`"),
        (|build, value| _ = build.load(s32, value, 4), "no pointer"),
        (|build, value| _ = build.load(s32, value, 3), "no power of two"),
        (|build, _| _ = build.argument(s64, vgprs(1, 1)), "`$vgpr1` is not the size of s64"),
        (|build, _| _ = build.add_block(), "`%bb.1` must end with a jump"),
        (
            |build, value| _ = build.op_as(V_FMA_MIX_F32, s32, [value; 3]),
            "gfx900 has no V_FMA_MIX_F32",
        ),
        (
            |build, value| {
                let (zero, next) = (build.constant(s32, 0), build.add_block());
                let is_zero = build.compare(EQ, value, zero);
                build.branch(is_zero, next, next);
                build.switch_to(next);
            },
            "the condition can differ between lanes",
        ),
    ];
    for (mistake, phrase) in rows {
        let outcome = select("gfx900", |build| {
            let value = build.argument(s32, vgprs(0, 1));
            mistake(build, value);
            build.ret(SI_RETURN, &[]);
        });
        assert_has(&outcome.unwrap_err().to_string(), &[phrase]);
    }
}

#[test]
fn a_value_of_another_function_is_an_error() {
    let selector = isel::selector("gfx900").unwrap();
    let value = Builder::new("other", selector.subtarget()).constant(s32, 1);
    let outcome = select("gfx900", |build| build.ret(SI_RETURN, &[(vgprs(0, 1), value)]));
    assert_has(&outcome.unwrap_err().to_string(), &["belongs to another function"]);
}
