package dev.reeve.api;

import org.springframework.web.bind.annotation.RestController;

@RestController
final class SecretRoutes {}
