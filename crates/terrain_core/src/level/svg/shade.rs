//! The one colour and opacity that stand for a fill.

use usvg::tiny_skia_path::Point;
use usvg::{BaseGradient, Color, Paint, Path, SpreadMethod, Stop};

/// A gradient that keeps less of its full opacity than this, over its shape, is a glow or a shadow.
const FAINT: f32 = 0.2;
/// Its opacity is sampled at this many points each way.
const SAMPLES: u8 = 12;

pub(super) struct Shade {
    pub color: [u8; 3],
    pub opacity: f32,
    /// Whether the opacity varies.
    pub fades: bool,
}

impl Shade {
    /// A gradient is as opaque as its most opaque stop unless it is faint, because one that fades
    /// out, as Inkscape's do by default, still fills its shape.
    pub fn of(paint: &Paint, path: &Path) -> Self {
        let flat = |color| Self { color, opacity: 1.0, fades: false };
        match paint {
            Paint::Color(color) => flat([color.red, color.green, color.blue]),
            Paint::Pattern(_) => flat([128; 3]),
            Paint::LinearGradient(it) => Self::of_gradient(it, path, |at| {
                let (x, y) = (it.x2() - it.x1(), it.y2() - it.y1());
                ((at.x - it.x1()) * x + (at.y - it.y1()) * y) / (x * x + y * y)
            }),
            Paint::RadialGradient(it) => Self::of_gradient(it, path, |at| {
                let (x, y) = (at.x - it.cx(), at.y - it.cy());
                (x * x + y * y).sqrt() / it.r().get()
            }),
        }
    }

    fn of_gradient(gradient: &BaseGradient, path: &Path, offset: impl Fn(Point) -> f32) -> Self {
        let stops = gradient.stops();
        let channels: [fn(Color) -> u8; 3] = [|c| c.red, |c| c.green, |c| c.blue];
        let color = channels.map(|channel| average(stops, channel));
        let most = stops.iter().map(|stop| stop.opacity().get()).fold(0.0, f32::max);
        let fades = stops.iter().any(|stop| stop.opacity().get() < most);
        let Some(inverse) = gradient.transform().invert().filter(|_| fades) else {
            return Self { color, opacity: most, fades };
        };
        let area = path.data().bounds();
        let share = |index: u8| (f32::from(index) + 0.5) / f32::from(SAMPLES);
        let sample = |index: u8| {
            let mut point = Point::from_xy(
                area.left() + area.width() * share(index % SAMPLES),
                area.top() + area.height() * share(index / SAMPLES),
            );
            inverse.map_point(&mut point);
            let offset = offset(point);
            opacity_at(
                stops,
                match gradient.spread_method() {
                    SpreadMethod::Pad => offset,
                    SpreadMethod::Repeat => offset.rem_euclid(1.0),
                    SpreadMethod::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
                },
            )
        };
        let mean = (0..SAMPLES * SAMPLES).map(sample).sum::<f32>() / f32::from(SAMPLES * SAMPLES);
        // Any trace of it is enough for the warning that it is left out.
        Self { color, opacity: if mean < FAINT * most { mean.max(0.01) } else { most }, fades }
    }
}

/// A channel's mean along the gradient, so that each stop counts for the stretch that it colours.
fn average(stops: &[Stop], channel: fn(Color) -> u8) -> u8 {
    let mut points =
        stops.iter().map(|it| (f64::from(it.offset().get()), f64::from(channel(it.color()))));
    let Some(first) = points.next() else { return 0 };
    let (sum, last) = points.fold((first.0 * first.1, first), |(sum, from), to| {
        (sum + (to.0 - from.0) * (from.1 + to.1) / 2.0, to)
    });
    // The margin keeps a channel that all stops share from being rounded down.
    (sum + (1.0 - last.0) * last.1 + 1e-3) as u8
}

fn opacity_at(stops: &[Stop], offset: f32) -> f32 {
    let next = stops.partition_point(|stop| stop.offset().get() <= offset);
    let [from, to] = [next.saturating_sub(1), next.min(stops.len() - 1)]
        .map(|index| (stops[index].offset().get(), stops[index].opacity().get()));
    if to.0 > from.0 {
        from.1 + (to.1 - from.1) * (offset - from.0) / (to.0 - from.0)
    } else {
        to.1
    }
}
