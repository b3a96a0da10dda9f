<?php

// What woven code calls. A test's child process loads this file alone.
// phpcs:disable PSR1.Files.SideEffects

declare(strict_types=1);

namespace Cupel;

require_once __DIR__ . '/EventLog.php';

function step(int $body): void
{
    EventLog::$entered[$body] = true;
    if (++EventLog::$steps > EventLog::$nextCheck) {
        EventLog::checkSteps();
    }
}

/** It returns false, so that it can stand in a condition. */
function reach(int $probe): bool
{
    if (!isset(EventLog::$reached[$probe]) || EventLog::$owner !== getmypid()) {
        EventLog::reach($probe);
    }
    return false;
}

/**
 * Stands for a comparison, and fires a probe where moving its boundary could change the result.
 *
 * @param mixed $left
 * @param mixed $right
 */
function compare(int $probe, string $operator, $left, $right): bool
{
    if (!is_scalar($left) || !is_scalar($right) || $left == $right) {
        reach($probe);
    }
    switch ($operator) {
        case '<':
            return $left < $right;
        case '<=':
            return $left <= $right;
        case '>':
            return $left > $right;
    }
    return $left >= $right;
}
