<?php

// What woven code calls. A test's child process loads this file alone.
// phpcs:disable PSR1.Files.SideEffects

declare(strict_types=1);

namespace Cupel;

require_once __DIR__ . '/Journal.php';

function step(): void
{
    if (++Journal::$steps > Journal::$stepLimit) {
        Journal::endless();
    }
}

/** It returns false, so that it can stand in a condition. */
function reach(int $probe): bool
{
    if (!isset(Journal::$reached[$probe]) || Journal::$owner !== getmypid()) {
        Journal::reach($probe);
    }
    return false;
}
