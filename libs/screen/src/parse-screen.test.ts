import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { button, keyboard, label, node, page, screenOf, statusBar, xmlOf } from '../test/tree.ts';
import { focusedField, labelsOn, parseScreen, rewriteLabels, TreeError, visibleElements } from './index.ts';

const printable = fc.string({ unit: 'grapheme' });

describe('parsing a tree', () => {
  test("reads the server's dialect: class names as tags, single quotes, hints and toasts", () => {
    const screen = parseScreen(`<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
      <hierarchy index="0" class="hierarchy" rotation="0" width="1080" height="2218">
        <android.widget.FrameLayout package="com.x" class="android.widget.FrameLayout" bounds="[0,0][1080,2400]">
          <android.widget.TextView text='Say "a > b"' bounds="[0,0][500,100]" displayed="true" />
          <android.widget.TextView text="Hidden" bounds="[0,100][500,200]" displayed="false" />
          <android.widget.EditText class="android.widget.EditText" text="Email" showing-hint="true" focused="true" bounds="[0,200][500,300]" />
        </android.widget.FrameLayout>
        <android.widget.Toast class="android.widget.Toast" text="Saved" displayed="true" />
      </hierarchy>`);
    expect(labelsOn(screen)).toEqual(['Say "a > b"', 'Email', 'Saved']);
    expect(focusedField(screen)).toMatchObject({ text: '', hint: 'Email' });
    expect(screen).toMatchObject({ width: 1080, height: 2400, toasts: ['Saved'] });
  });

  test('tells the keyboard and the bars from the app, and where the keys begin', () => {
    const { windows } = screenOf(statusBar, keyboard, page());
    expect(windows.map(({ kind }) => kind)).toEqual(['system', 'keyboard', 'app']);
    expect(windows[1]?.area).toEqual([0, 1300, 1000, 2000]);
  });

  test("takes a keyboard app's own settings for an app", () => {
    expect(screenOf(keyboard).windows.map(({ kind }) => kind)).toEqual(['app']);
  });

  test('sees only what lies inside every scrolling ancestor', () => {
    const web = node(
      [0, 0, 1000, 500],
      { class: 'android.webkit.WebView' },
      label(100, 'Top'),
      label(900, 'Below the fold'),
    );
    expect(labelsOn(screenOf(page(web)))).toEqual(['Top']);
  });

  test('turns the display with the rotation', () => {
    const xml = xmlOf(page()).replace('rotation="0"', 'rotation="1"');
    expect(parseScreen(xml, { display: { width: 1000, height: 2000 } })).toMatchObject({
      width: 2000,
      height: 1000,
    });
  });

  test('gives back any text that was written into it', async () => {
    await fc.assert(
      fc.property(printable, printable, (text, desc) => {
        const [, element] = visibleElements(screenOf(page(label(0, text, { 'content-desc': desc }))));
        expect(element).toMatchObject({ text, desc });
      }),
      { seed: 1 },
    );
  });

  test('refuses a tree that is cut short at any point', () => {
    const xml = xmlOf(page(button(100, 'a > b'), node([0, 0, 9, 9], {}, label(0, "it's"))));
    for (let length = 0; length < xml.length; length++)
      expect(() => parseScreen(xml.slice(0, length))).toThrow(TreeError);
  });

  test('refuses nesting that no device produces', () => {
    expect(() => parseScreen(`<hierarchy>${'<node bounds="[0,0][1,1]">'.repeat(5000)}`)).toThrow(/nested/);
  });
});

test('rewriting labels leaves the shape of the tree alone', () => {
  const xml = rewriteLabels(xmlOf(page(label(100, 'PIN 1000 & "more"'))), (text) =>
    text.replace('1000', '<hidden>'),
  );
  expect(parseScreen(xml)).toMatchObject({ width: 1000 });
  expect(labelsOn(parseScreen(xml))).toEqual(['PIN <hidden> & "more"']);
});
