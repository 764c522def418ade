package dev.reeve.base.redis;

/** One message on the bus. */
record Notice(String topic, String payload) {}
