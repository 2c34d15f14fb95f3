//! The library's calls, in nanoseconds for each generic instruction: `cargo bench -p isel-benches`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Bencher, BenchmarkId, Criterion};
use isel::isa::Subtarget;
use isel::prelude::*;
use isel::rules::Table;
use isel::text::{body_to_string, read_body};
use isel::{Function, mir};

const CPU: &str = "gfx900";

/// Seeded integer, float and memory operations on uniform and divergent values, without banks.
fn kernel(subtarget: &Subtarget, steps: usize) -> Function {
    let mut random = fastrand::Rng::with_seed(1);
    let mut build = Builder::new("kernel", subtarget);
    let buffer = build.argument(p1, vgprs(0, 2));
    let uniform = build.argument(s32, sgprs(4, 1));
    let mut values = vec![build.argument(s32, vgprs(2, 1))];
    for _ in 0..steps {
        let (last, earlier) = (values[values.len() - 1], values[random.usize(..values.len())]);
        let number = build.constant(s32, random.i64(1..32));
        let other = [earlier, earlier, uniform, number][random.usize(..4)];
        values.push(match random.usize(..10) {
            0 => build.op(G_FMA, [last, other, earlier]),
            1 => {
                let is_less = build.compare(mir::Predicate::ULT, last, other);
                build.op(G_SELECT, [is_less, other, earlier])
            }
            2 => {
                let offset = build.op_as(G_ZEXT, s64, [last]);
                let address = build.op(G_PTR_ADD, [buffer, offset]);
                build.load(s32, address, 4)
            }
            3 => build.op([G_SHL, G_LSHR][random.usize(..2)], [last, number]),
            index => {
                build.op([G_ADD, G_MUL, G_XOR, G_OR, G_FADD, G_FMUL][index - 4], [last, other])
            }
        });
    }
    build.ret(SI_RETURN, &[(vgprs(0, 1), values[steps])]);
    build.finish().unwrap()
}

/// Times `work` on fresh inputs, and reports its time divided by `count`.
fn per_instruction<I, O>(
    count: usize,
    input: impl Fn() -> I,
    work: impl Fn(I) -> O,
) -> impl FnMut(&mut Bencher) {
    let once = move |_| {
        let (input, start) = (input(), Instant::now());
        black_box(work(input));
        start.elapsed()
    };
    move |bencher| {
        // An iteration stands for one instruction, so whole runs are made and scaled to that.
        bencher.iter_custom(|instructions| {
            let runs = instructions.div_ceil(count as u64);
            let total: Duration = (0..runs).map(&once).sum();
            total.mul_f64(instructions as f64 / (runs * count as u64) as f64)
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    let selector = isel::selector(CPU).unwrap();
    let subtarget = selector.subtarget();

    let mut group = criterion.benchmark_group("per instruction");
    for steps in [30, 5000] {
        let function = kernel(subtarget, steps);
        let (count, text) = (function.insts().count(), body_to_string(&function, subtarget));
        let id = |name| BenchmarkId::new(name, count);
        let select = |mut function| selector.select(&mut function).unwrap();
        let read = |text| read_body(subtarget, text).unwrap();
        let write = |function| body_to_string(function, subtarget);
        let build = |()| kernel(subtarget, steps);
        group.bench_function(id("build"), per_instruction(count, || (), build));
        group.bench_function(id("select"), per_instruction(count, || function.clone(), select));
        group.bench_function(id("read"), per_instruction(count, || &text[..], read));
        group.bench_function(id("write"), per_instruction(count, || &function, write));
    }
    group.finish();

    let pipeline = isel::pipeline();
    let link_stage = |stage| {
        let rules = pipeline.rules().filter(|&(at, _)| at == stage).map(|(_, rule)| rule);
        Table::link(subtarget, (0..).map(mir::RuleId::from_u32).zip(rules)).unwrap()
    };
    criterion.bench_function("selector", |bencher| bencher.iter(|| isel::selector(CPU)));
    criterion
        .bench_function("link every rule", |bencher| bencher.iter(|| Stage::ALL.map(link_stage)));
    criterion.final_summary();
}
