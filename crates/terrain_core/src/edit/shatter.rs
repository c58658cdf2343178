//! Where a terrain is to crack.

use std::f64::consts::TAU;

use crate::grid::mix;
use crate::limits::MAX_SITES;
use crate::values::{Error, Point, non_negative};

/// A pattern of cracks for [`Edit::shatter`](crate::Edit::shatter). Each shard is a connected part of
/// the solid that is nearer to one *site* than to any other.
///
/// Making one cannot fail: it is checked when it is used.
///
/// ```
/// use terrain_core::Shatter;
///
/// let halves = Shatter::at([[-1.0, 0.0], [1.0, 0.0]]);
/// let hammer = Shatter::around([0.0, 0.0], 20.0, 12, 7).within([0.0, 0.0], 20.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shatter {
    sites: Sites,
    pub(super) circle: Option<(Point, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Sites {
    At(Vec<Point>),
    Around { center: Point, spread: f64, count: u32, seed: u64 },
}

impl Shatter {
    /// The given sites. One that is repeated counts once.
    pub fn at(sites: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { sites: Sites::At(sites.into_iter().map(Into::into).collect()), circle: None }
    }

    /// `count` sites up to `spread` from `center`, and densest there. Equal seeds give equal sites on
    /// every machine.
    pub fn around(center: impl Into<Point>, spread: impl Into<f64>, count: u32, seed: u64) -> Self {
        let sites = Sites::Around { center: center.into(), spread: spread.into(), count, seed };
        Self { sites, circle: None }
    }

    /// Breaks only the solid in this circle, and parts it from the rest. By default all of a terrain
    /// breaks, however far from the sites.
    #[must_use]
    pub fn within(mut self, center: impl Into<Point>, radius: impl Into<f64>) -> Self {
        self.circle = Some((center.into(), radius.into()));
        self
    }

    /// At least one, and all finite.
    pub(crate) fn sites(&self) -> Result<Vec<Point>, Error> {
        let count = match &self.sites {
            Sites::At(sites) => sites.len() as u64,
            Sites::Around { count, .. } => (*count).into(),
        };
        if count == 0 {
            return Err(Error::NoSites);
        } else if count > MAX_SITES {
            return Err(Error::TooComplex { what: "sites", limit: MAX_SITES });
        }
        let sites = match self.sites {
            Sites::At(ref sites) => sites.clone(),
            Sites::Around { center, spread, seed, .. } => {
                let spread = non_negative("the spread", spread)?;
                let random = |draw: u64| {
                    let state = mix(seed).wrapping_add(draw.wrapping_mul(0x9e37_79b9_7f4a_7c15));
                    (mix(state) >> 11) as f64 / (1_u64 << 53) as f64
                };
                let site = |i| {
                    let (sin, cos) = libm::sincos(TAU * random(2 * i + 1));
                    // One site in each ring of equal width, so that they never all bunch up.
                    let distance = spread * (i as f64 + random(2 * i + 2)) / count as f64;
                    center + Point::new(cos, sin) * distance
                };
                (0..count).map(site).collect()
            }
        };
        let is_finite = sites.iter().all(|site| site.is_finite());
        is_finite.then_some(sites).ok_or(Error::NotFinite { what: "a site" })
    }
}
