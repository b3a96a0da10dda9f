<?php

declare(strict_types=1);

namespace Storage;

use OverflowException;

final class Quota
{
    private const BLOCK = 4096;

    private int $used = 0;

    public function __construct(private readonly int $blocks)
    {
    }

    public function store(int $bytes): void
    {
        $needed = (int) ceil($bytes / self::BLOCK);
        if ($needed > $this->free()) {
            error_log('quota exceeded');
            throw new OverflowException('The file does not fit.');
        }
        $this->used += $needed;
    }

    public function free(): int
    {
        return $this->blocks - $this->used;
    }
}
