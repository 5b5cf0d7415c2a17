import { Anchor, Checkbox, Code, Group, Paper, Text } from '@mantine/core';
import { ListTree } from 'lucide-react';
import { type CSSProperties, type MouseEvent, type ReactNode, useState } from 'react';
import type { TraceStep } from '#contracts';
import { SearchField } from '../kit/fields.tsx';
import { Empty, Loaded } from '../kit/loaded.tsx';
import { smallestAt } from '../kit/smallest-at.ts';
import { marksOf, StepImage } from '../kit/step-image.tsx';
import { defineWords } from '../kit/words.ts';
import { PICTURE_HEIGHT } from './step-pane.tsx';
import { useStepWords } from './step-words.ts';
import classes from './trace.module.css';
import { nodeWith, type UiNode, useUiTree } from './ui-tree.ts';
import { VirtualChoice } from './virtual-choice.tsx';

const useWords = defineWords({
  none: ['This step kept no UI tree', '该步骤没有界面树'],
  elements: ['Elements', '元素'],
  find: ['Find a text, id or class', '查找文字、ID 或类名'],
  all: ['Layouts too', '包含布局'],
  nothing: ['No element matches', '没有匹配的元素'],
  hint: ['Choose an element here or on the screenshot.', '在列表或截图上选择元素。'],
  attributes: ['Attributes', '属性'],
});

/** Kept by the pane, so that one text can be looked for in step after step. */
interface Sieve {
  text: string;
  all: boolean;
}

export function TreePane({ step }: { step: TraceStep }): ReactNode {
  const words = useWords();
  const [sieve, setSieve] = useState<Sieve>({ text: '', all: false });
  const url = step.tree_url;
  const query = useUiTree(url);
  if (url === null) return <Empty icon={ListTree} title={words.none} />;
  return (
    <Loaded query={query}>
      {(nodes) => <Tree key={step.index} step={step} nodes={nodes} sieve={sieve} onSieve={setSieve} />}
    </Loaded>
  );
}

interface Props {
  step: TraceStep;
  nodes: UiNode[];
  sieve: Sieve;
  onSieve: (sieve: Sieve) => void;
}

function Tree({ step, nodes, sieve, onSieve }: Props): ReactNode {
  const [words, stepWords] = [useWords(), useStepWords()];
  const marks = marksOf(step);
  const [chosen, choose] = useState(() => nodeWith(nodes, marks.target));
  const [pointed, point] = useState<UiNode>();
  const sought = sieve.text.trim().toLowerCase();
  const listed = new Set(
    nodes.filter((node) =>
      sought
        ? `${node.label}\n${node.id}\n${node.kind}`.toLowerCase().includes(sought)
        : sieve.all || node.tells || node === chosen,
    ),
  );
  const depthOf = ({ parent }: UiNode): number => (parent ? depthOf(parent) + Number(listed.has(parent)) : 0);
  const under = ({ currentTarget, clientX, clientY }: MouseEvent): UiNode | undefined => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const scale = (step.screen?.width ?? 0) / width;
    return smallestAt([...listed], (clientX - left) * scale, (clientY - top) * scale);
  };
  return (
    <div className={classes.split} style={{ '--split': 'minmax(0, 1fr) minmax(0, 2fr)' } as CSSProperties}>
      <div>
        <StepImage
          url={step.screenshot_url}
          alt={stepWords.screenshot(step.place)}
          height={PICTURE_HEIGHT}
          {...marks}
        >
          {[chosen, pointed].map((node, at) => node && <Outline key={at} node={node} />)}
          <rect
            width="100%"
            height="100%"
            fill="transparent"
            cursor="crosshair"
            onMouseMove={(event) => point(under(event))}
            onMouseLeave={() => point(undefined)}
            onClick={(event) => choose(under(event))}
          />
        </StepImage>
      </div>
      <div className={classes.column}>
        <Group gap="sm">
          <SearchField
            size="xs"
            flex="1 1 140px"
            hint={words.find}
            value={sieve.text}
            onChange={(typed) => onSieve({ ...sieve, text: typed })}
          />
          <Checkbox
            size="xs"
            label={words.all}
            checked={sieve.all}
            onChange={({ target }) => onSieve({ ...sieve, all: target.checked })}
          />
          <Anchor href={step.tree_url ?? undefined} target="_blank" size="xs">
            XML
          </Anchor>
        </Group>
        {listed.size === 0 ? (
          <Text size="sm" c="dimmed" flex={1}>
            {words.nothing}
          </Text>
        ) : (
          <VirtualChoice
            label={words.elements}
            items={[...listed]}
            size={26}
            chosen={chosen}
            onChoose={choose}
            onPoint={point}
          >
            {(node) => (
              <Text size="sm" lh="26px" truncate pl={8 + Math.min(depthOf(node), 16) * 12}>
                <Text span size="xs" c="dimmed">
                  {node.kind}
                </Text>{' '}
                {node.label}{' '}
                {node.id && (
                  <Text span size="xs" c="dimmed" ff="monospace">
                    #{node.id}
                  </Text>
                )}
              </Text>
            )}
          </VirtualChoice>
        )}
        <Paper
          p="xs"
          h={116}
          flex="none"
          role="group"
          aria-label={words.attributes}
          tabIndex={0}
          style={{ overflowY: 'auto' }}
        >
          {chosen ? (
            <Group gap={4}>
              {chosen.attributes
                .filter(([name, value]) => value !== '' && (value !== 'false' || name === 'enabled'))
                .map(([name, value]) => (
                  <Code key={name} className={classes.text}>
                    {value === 'true' ? name : `${name}=${value}`}
                  </Code>
                ))}
            </Group>
          ) : (
            <Text size="sm" c="dimmed">
              {words.hint}
            </Text>
          )}
        </Paper>
      </div>
    </div>
  );
}

function Outline({
  node: {
    bounds: [left, top, right, bottom],
  },
}: {
  node: UiNode;
}): ReactNode {
  const colour = 'var(--mantine-color-blue-6)';
  return (
    <rect
      data-mark="element"
      x={left}
      y={top}
      width={Math.max(right - left, 0)}
      height={Math.max(bottom - top, 0)}
      fill={colour}
      fillOpacity={0.2}
      stroke={colour}
      strokeWidth={2}
      vectorEffect="non-scaling-stroke"
    />
  );
}
