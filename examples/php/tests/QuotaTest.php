<?php

declare(strict_types=1);

namespace Storage\Tests;

use OverflowException;
use PHPUnit\Framework\TestCase;
use Storage\Quota;

// No test stores a file that fits exactly, and cupel finds that out.
final class QuotaTest extends TestCase
{
    public function testCountsPartlyUsedBlocks(): void
    {
        $quota = new Quota(10);
        $quota->store(4096);
        $quota->store(4097);
        $this->assertSame(7, $quota->free());
    }

    public function testRefusesWhatDoesNotFit(): void
    {
        $this->expectException(OverflowException::class);
        $this->expectExceptionMessage('does not fit');
        (new Quota(1))->store(10_000);
    }
}
