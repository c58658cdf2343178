//! The game's sounds, made from tones and filtered noise.

use std::f32::consts::TAU;

const SAMPLE_RATE: u32 = 22_050;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    Boom,
    Whoosh,
    Whistle,
    Clang,
    Thud,
    Splash,
    Hiss,
    Hop,
    Ouch,
    Tick,
    Chime,
    Fanfare,
}

impl Sound {
    pub const ALL: [Self; 12] = {
        use Sound::*;
        [Boom, Whoosh, Whistle, Clang, Thud, Splash, Hiss, Hop, Ouch, Tick, Chime, Fanfare]
    };

    /// A WAV file of one channel and 16 bits.
    pub fn wav(self) -> Vec<u8> {
        let samples = self.samples();
        let length = 2 * samples.len() as u32;
        let header: [&[u8]; 9] = [
            b"RIFF",
            &(36 + length).to_le_bytes(),
            b"WAVEfmt ",
            &[16, 0, 0, 0, 1, 0, 1, 0],
            &SAMPLE_RATE.to_le_bytes(),
            &(2 * SAMPLE_RATE).to_le_bytes(),
            &[2, 0, 16, 0],
            b"data",
            &length.to_le_bytes(),
        ];
        let data = samples.iter().flat_map(|sample| ((sample * 32_767.0) as i16).to_le_bytes());
        header.concat().into_iter().chain(data).collect()
    }

    fn samples(self) -> Vec<f32> {
        let mut mix = Mix::default();
        match self {
            Self::Boom => mix.noise(1.1, (1800.0, 60.0), 3.0).tone(0.0, 0.5, (110.0, 30.0), 0.9),
            Self::Whoosh => {
                mix.noise(0.5, (400.0, 3500.0), 1.2).tone(0.0, 0.12, (180.0, 70.0), 0.5)
            }
            Self::Whistle => {
                mix.tone(0.0, 1.8, (1900.0, 600.0), 0.3).noise(1.5, (150.0, 250.0), 1.5)
            }
            Self::Clang => {
                mix.tone(0.0, 0.25, (620.0, 615.0), 0.3).tone(0.0, 0.15, (1710.0, 1700.0), 0.2)
            }
            Self::Thud => mix.tone(0.0, 0.14, (150.0, 55.0), 0.7).noise(0.1, (500.0, 150.0), 1.0),
            Self::Splash => {
                mix.noise(0.7, (4500.0, 600.0), 0.9).tone(0.05, 0.15, (250.0, 700.0), 0.4)
            }
            Self::Hiss => mix.noise(0.22, (3000.0, 2400.0), 0.45),
            Self::Hop => mix.tone(0.0, 0.18, (300.0, 800.0), 0.4),
            Self::Ouch => {
                mix.tone(0.0, 0.09, (700.0, 1100.0), 0.35).tone(0.07, 0.25, (1000.0, 420.0), 0.35)
            }
            Self::Tick => mix.tone(0.0, 0.07, (880.0, 880.0), 0.3),
            Self::Chime => mix.note(0.0, 0.3, 659.3).note(0.11, 0.45, 880.0),
            Self::Fanfare => {
                mix.note(0.0, 0.25, 523.3).note(0.15, 0.25, 659.3).note(0.3, 0.25, 784.0);
                mix.note(0.48, 1.1, 1046.5).note(0.48, 1.1, 659.3)
            }
        };
        mix.0.into_iter().map(f32::tanh).collect()
    }
}

#[derive(Default)]
struct Mix(Vec<f32>);

impl Mix {
    fn note(&mut self, start: f32, seconds: f32, pitch: f32) -> &mut Self {
        self.tone(start, seconds, (pitch, pitch), 0.3).tone(
            start,
            seconds,
            (2.0 * pitch, 2.0 * pitch),
            0.08,
        )
    }

    /// A sine wave that glides between two pitches.
    fn tone(&mut self, start: f32, seconds: f32, pitch: (f32, f32), gain: f32) -> &mut Self {
        let mut phase = 0.0;
        self.add(start, seconds, pitch, |turn| {
            phase = (phase + turn) % TAU;
            gain * phase.sin()
        })
    }

    /// White noise through a low-pass filter that glides between two frequencies.
    fn noise(&mut self, seconds: f32, cutoff: (f32, f32), gain: f32) -> &mut Self {
        let (mut random, mut level) = (fastrand::Rng::with_seed(1), 0.0);
        self.add(0.0, seconds, cutoff, |turn| {
            level += (random.f32() * 2.0 - 1.0 - level) * (1.0 - (-turn).exp());
            gain * level
        })
    }

    /// Adds a voice that starts quickly and dies away. It is given its frequency, in radians a sample.
    fn add(
        &mut self,
        start: f32,
        seconds: f32,
        glide: (f32, f32),
        mut voice: impl FnMut(f32) -> f32,
    ) -> &mut Self {
        let rate = SAMPLE_RATE as f32;
        let (first, count) = ((start * rate) as usize, (seconds * rate) as usize);
        self.0.resize(self.0.len().max(first + count), 0.0);
        for (index, sample) in self.0[first..first + count].iter_mut().enumerate() {
            let progress = index as f32 / count as f32;
            let envelope = (index as f32 / 80.0).min(1.0) * (1.0 - progress).powi(2);
            *sample += envelope * voice(glide.0 * (glide.1 / glide.0).powf(progress) * TAU / rate);
        }
        self
    }
}

#[test]
fn every_sound_is_a_whole_wav_file_that_is_audible_and_starts_and_ends_without_a_click() {
    for sound in Sound::ALL {
        let (samples, wav) = (sound.samples(), sound.wav());
        assert_eq!(wav.len(), 44 + 2 * samples.len());
        assert_eq!(wav[4..8], (wav.len() as u32 - 8).to_le_bytes());
        assert!(samples.iter().any(|sample| sample.abs() > 0.1), "{sound:?}");
        assert!(samples[0].abs() + samples[samples.len() - 1].abs() < 0.001, "{sound:?}");
    }
}
