//! `--screenshot`: saves a picture of the window and exits.

use std::path::Path;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;

use crate::maps::Error;

/// Bevy draws nothing in its first frames.
const EARLIEST: u32 = 5;

/// Compiles each shader in the frame that first needs it, so that an early picture is complete.
pub fn renderer() -> RenderPlugin {
    RenderPlugin { synchronous_pipeline_compilation: true, ..default() }
}

pub fn plugin(path: &Path, frames: u32) -> Result<impl Plugin + use<>, Error> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(format!("{}: a screenshot's name must end in .png", path.display()).into());
    }
    let path = path.to_owned();
    Ok(move |app: &mut App| {
        let path = path.clone();
        let save = move |shot: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            exit.write(write(&shot.image, &path).map_or_else(
                |error| {
                    eprintln!("error: {}: {error}", path.display());
                    AppExit::error()
                },
                |()| AppExit::Success,
            ));
        };
        let take = move |mut commands: Commands, frame: Res<FrameCount>| {
            if frame.0 == frames.max(EARLIEST) {
                commands.spawn(Screenshot::primary_window());
            }
        };
        // With one step a frame, the same flags give the same moment on any machine.
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .add_systems(Update, take)
            .add_observer(save);
    })
}

fn write(image: &Image, path: &Path) -> Result<(), Error> {
    Ok(image.clone().try_into_dynamic()?.to_rgb8().save(path)?)
}
