//! Builds functions in memory, selects them on several threads, and walks the results.
//!
//! `cargo run --example in_memory`

use isel::isa::Subtarget;
use isel::prelude::*;
use isel::text::operand_to_string;
use isel::{Error, Function, Selector};

/// `for _ in 0..count { sum = fma(float(*address), scale, sum); address += stride }`
fn sum_of_halves(subtarget: &Subtarget, stride: i64) -> Result<Function, Error> {
    let mut build = Builder::new(&format!("sum_with_stride_{stride}"), subtarget);
    let (entry, body, exit) = (build.block(), build.add_block(), build.add_block());
    let start = build.argument(p1, vgprs(0, 2));
    let scale = build.argument(s32, vgprs(2, 1));
    let count = build.argument(s32, sgprs(4, 1));
    let zero = build.constant(s32, 0);
    build.jump(body);

    build.switch_to(body);
    let (address_phi, address) = build.phi(p1);
    let (sum_phi, sum) = build.phi(s32);
    let (left_phi, left) = build.phi(s32);
    let pair = build.load(s32, address, 4);
    let half = build.op_as(G_TRUNC, s16, [pair]);
    let wide = build.op_as(G_FPEXT, s32, [half]);
    let next_sum = build.op(G_FMA, [wide, scale, sum]);
    let (stride, one) = (build.constant(s64, stride), build.constant(s32, 1));
    let next_address = build.op(G_PTR_ADD, [address, stride]);
    let next_left = build.op(G_SUB, [left, one]);
    let goes_on = build.compare(NE, next_left, zero);
    build.branch(goes_on, body, exit);
    for (phi, first, next) in [
        (address_phi, start, next_address),
        (sum_phi, zero, next_sum),
        (left_phi, count, next_left),
    ] {
        build.add_incoming(phi, first, entry);
        build.add_incoming(phi, next, body);
    }

    build.switch_to(exit);
    build.ret(SI_RETURN, &[(vgprs(0, 1), next_sum)]);
    Ok(build.finish()?)
}

fn listing(selector: &Selector, stride: i64) -> Result<String, Error> {
    let subtarget = selector.subtarget();
    let mut function = sum_of_halves(subtarget, stride)?;
    selector.select(&mut function)?;

    let mut lines = vec![format!("{}:", function.name)];
    for inst in function.insts() {
        let name = subtarget.def(inst.opcode).name;
        let print = |&operand| operand_to_string(&function, subtarget, operand);
        let operands: Vec<_> = inst.operands().iter().map(print).collect();
        let rule = inst.rule.expand().and_then(|id| selector.rule(id));
        let rule = rule.map_or("", |rule| rule.name);
        lines.push(format!("  {name:<20} {:<32} {rule}", operands.join(", ")));
    }
    Ok(lines.join("\n"))
}

fn listings() -> Result<Vec<String>, Error> {
    let selector = &isel::selector("gfx1030")?;
    std::thread::scope(|scope| {
        let threads = [4, 256].map(|stride| scope.spawn(move || listing(selector, stride)));
        threads.into_iter().map(|thread| thread.join().expect("it does not panic")).collect()
    })
}

fn main() -> Result<(), Error> {
    println!("{}", listings()?.join("\n\n"));
    Ok(())
}

#[test]
fn each_loop_has_a_mix_and_a_scalar_branch() {
    for listing in listings().unwrap() {
        assert!(
            listing.contains("V_FMA_MIX_F32") && listing.contains("S_CBRANCH_SCC"),
            "{listing}"
        );
    }
}
