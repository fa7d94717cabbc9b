//! What another team needs to hold its own count against a result.

use std::collections::{BTreeMap, BTreeSet};

use queens_core::Plan;
use queens_core::plan::{LayerName, Part};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::format::part_as_json;
use super::records::Records;

/// How a total is made up.
#[derive(Clone, Debug, Serialize)]
pub struct Citation {
    /// The name of the rule.
    pub rule: &'static str,
    /// In order.
    pub layers: Vec<LayerSubtotal>,
    /// The releases that wrote records.
    pub releases: BTreeSet<String>,
    /// The kernels that ran.
    pub kernels: BTreeSet<String>,
    /// In hex: of a line `PART SIXTHS` for each record that is counted, sorted by bytes.
    pub sha256: String,
}

/// The subtotal of a layer of the checkerboard, or of a first-row column of backtracking.
#[derive(Clone, Debug, Serialize)]
pub struct LayerSubtotal {
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_column: Option<u8>,
    /// The queens of the major colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queens: Option<u8>,
    /// The row on which R1 starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u8>,
    /// In decimal.
    pub sixths: String,
}

impl Records {
    /// How their total is made up. It does not depend on the order of files and lines, or on the shards.
    pub fn citation(&self, plan: &Plan) -> Citation {
        let (ledger, ..) = self.reconcile(plan);
        let records = || self.entries.iter().map(|entry| &entry.record);
        let mut layers = BTreeMap::<_, u128>::new();
        let mut lines = BTreeSet::new();
        for record in records().filter(|record| !ledger.is_within(&record.part)) {
            let layer =
                if let Part::Ranks(square) = &record.part { Some(square.layer) } else { None };
            let sum = layers.entry((plan.first_column(&record.part), layer)).or_default();
            *sum = sum.saturating_add(record.subtotal.0);
            lines.insert(format!("{} {}\n", part_as_json(&record.part), record.subtotal.0));
        }
        let subtotal =
            |((column, layer), sixths): ((Option<u8>, Option<LayerName>), u128)| LayerSubtotal {
                first_column: column.map(|column| column + 1),
                queens: layer.map(|layer| layer.queens),
                offset: layer.map(|layer| layer.offset),
                sixths: sixths.to_string(),
            };
        Citation {
            rule: plan.rule().name(),
            layers: layers.into_iter().map(subtotal).collect(),
            releases: records().map(|record| record.program.clone()).collect(),
            kernels: records().map(|record| record.kernel.clone()).collect(),
            sha256: format!("{:x}", Sha256::digest(String::from_iter(lines))),
        }
    }
}
