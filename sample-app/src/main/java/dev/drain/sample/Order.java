package dev.drain.sample;

import java.util.UUID;

record Order(UUID id, String item) {
}
