import { readFile } from 'node:fs/promises';
import { Controller, Get, Param, Post, Query, Req, StreamableFile } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiProduces } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import {
  FILE_TYPE,
  MAX_SHEET_BYTES,
  Sha256,
  SHEET_TOO_LARGE,
  SHEET_TYPES,
  SheetExportRequest,
  SheetImport,
  SheetImportRequest,
  SheetStyle,
  StoredSheet,
} from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { withUpload } from '../http/upload.ts';
import { type SheetDownload, SheetsService } from './sheets.service.ts';

const TYPES = Object.values(SHEET_TYPES);
const LIMIT = { bytes: MAX_SHEET_BYTES, refusal: SHEET_TOO_LARGE, type: FILE_TYPE };

@Controller()
export class SheetsController {
  constructor(private readonly sheets: SheetsService) {}

  @Post('sheets')
  @Route('tester', 'Import the cases of an XLSX or CSV file, or see what that would do', SheetImport)
  @ApiConsumes(FILE_TYPE, ...TYPES)
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  import(
    @Who() member: Member,
    @Query({ schema: SheetImportRequest }) query: SheetImportRequest,
    @Req() request: FastifyRequest,
  ): Promise<SheetImport> {
    return withUpload(request, LIMIT, async ({ file }) =>
      this.sheets.import(member, await readFile(file), query),
    );
  }

  @Get('sheets/template')
  @Route('viewer', 'Download a sheet to fill in')
  @ApiProduces(...TYPES)
  async template(@Query({ schema: SheetStyle }) style: SheetStyle): Promise<StreamableFile> {
    return asDownload(await this.sheets.template(style));
  }

  @Get('sheets/export')
  @Route('viewer', 'Download saved cases as a sheet')
  @ApiProduces(...TYPES)
  async export(
    @Who() { project }: Member,
    @Query({ schema: SheetExportRequest }) request: SheetExportRequest,
  ): Promise<StreamableFile> {
    return asDownload(await this.sheets.export(project.id, request));
  }

  @Get('sheets/:id')
  @Route('viewer', 'Read what an import was: its file, options and cases', StoredSheet)
  get(@Who() { project }: Member, @Param('id', { schema: Sha256 }) id: string): Promise<StoredSheet> {
    return this.sheets.stored(project.id, id);
  }
}

function asDownload({ name, format, bytes }: SheetDownload): StreamableFile {
  return new StreamableFile(bytes, {
    type: SHEET_TYPES[format],
    disposition: `attachment; filename="${name}"`,
  });
}
