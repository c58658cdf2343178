//! The controls of each step of one match.

use crate::maps::Error;
use crate::rules::Controls;

#[derive(Default)]
pub(super) struct Script {
    /// Counts the host's matches.
    pub round: u32,
    /// As the host played them. A guest is ahead of these during its own turn.
    pub agreed: Vec<Controls>,
    /// How many steps this machine has played.
    pub step: usize,
    /// The step at which each turn began, and the terrain's checksum then.
    pub own_checks: Vec<(usize, u64)>,
    pub hosts_checks: Vec<(usize, u64)>,
}

impl Script {
    pub fn compare(&self) -> Result<(), Error> {
        match self.own_checks.iter().zip(&self.hosts_checks).position(|(own, hosts)| own != hosts) {
            Some(turn) => {
                Err(format!("the match differs from the host's in turn {}", turn + 1).into())
            }
            None => Ok(()),
        }
    }
}
