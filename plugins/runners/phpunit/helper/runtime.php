<?php

// What woven code calls.

declare(strict_types=1);

namespace Cupel;

if (!function_exists('Cupel\reach')) {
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
}
