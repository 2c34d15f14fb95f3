//! The options that leave parts of the pipeline out.

use isel_core::pipeline::{Pipeline, Stage};

use super::report::Failure;

#[derive(clap::Args)]
pub struct PipelineOptions {
    /// Stop after selection, before the peepholes
    #[arg(long)]
    no_peephole: bool,
    /// Leave out the rules of this name or family, or at this FILE:LINE
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    disable_rule: Vec<String>,
}

impl PipelineOptions {
    pub fn pipeline(&self) -> Result<Pipeline, Failure> {
        let mut pipeline = isel::pipeline();
        for name in &self.disable_rule {
            if !pipeline.rules().any(|(_, rule)| rule.answers_to(name)) {
                let known = pipeline.rules().flat_map(|(_, rule)| [rule.name, rule.family]);
                find_name("rule", name, known)?;
            }
            pipeline = pipeline.without_rule(name);
        }
        Ok(if self.no_peephole { pipeline.without_stage(Stage::Peephole) } else { pipeline })
    }
}

/// Where `name` is among the `known` names of some `kind` of thing.
pub fn find_name<'a>(
    kind: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<usize, Failure> {
    match known.enumerate().min_by_key(|(_, other)| strsim::levenshtein(name, other)) {
        Some((index, nearest)) if nearest == name => Ok(index),
        Some((_, nearest)) => {
            Err(Failure::new(format!("there is no {kind} `{name}`; the nearest is `{nearest}`")))
        }
        None => Err(Failure::new(format!("there is no {kind} `{name}`"))),
    }
}
