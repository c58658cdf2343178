//! The weapons, and how many of each a team has.

use super::Missile;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub enum Weapon {
    #[default]
    Bazooka,
    Grenade,
    Cluster,
    Shotgun,
    Blowtorch,
    Girder,
    DirtBall,
    AirStrike,
}

impl Weapon {
    pub const ALL: [Self; 8] = [
        Self::Bazooka,
        Self::Grenade,
        Self::Cluster,
        Self::Shotgun,
        Self::Blowtorch,
        Self::Girder,
        Self::DirtBall,
        Self::AirStrike,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bazooka => "Bazooka",
            Self::Grenade => "Grenade",
            Self::Cluster => "Cluster bomb",
            Self::Shotgun => "Shotgun",
            Self::Blowtorch => "Blowtorch",
            Self::Girder => "Girder",
            Self::DirtBall => "Dirt ball",
            Self::AirStrike => "Air strike",
        }
    }

    /// How many a team starts with, or `None` for no limit.
    pub(super) fn stock(self) -> Option<u32> {
        match self {
            Self::Bazooka | Self::Grenade => None,
            Self::Shotgun | Self::Blowtorch => Some(4),
            Self::Cluster | Self::Girder | Self::DirtBall => Some(3),
            Self::AirStrike => Some(1),
        }
    }

    /// What it launches, if it is charged and released.
    pub fn missile(self) -> Option<Missile> {
        match self {
            Self::Bazooka => Some(Missile::Shell),
            Self::Grenade => Some(Missile::Grenade),
            Self::Cluster => Some(Missile::Cluster),
            Self::DirtBall => Some(Missile::Dirt),
            _ => None,
        }
    }

    pub fn is_thrown(self) -> bool {
        self.missile().is_some() && self != Self::Bazooka
    }

    pub fn has_fuse(self) -> bool {
        matches!(self, Self::Grenade | Self::Cluster)
    }

    /// Whether it is pointed with a cursor instead of aimed.
    pub fn has_cursor(self) -> bool {
        matches!(self, Self::Girder | Self::AirStrike)
    }
}
