import { HOUSE, NOTES } from '../apps.ts';
import { fill, holds, type Task, valueAt, type Witness } from '../task.ts';

interface Note {
  title: string;
  body: string;
}

function notesOn(phone: Witness): Note[] {
  return (valueAt(phone, NOTES, 'notes') as Note[]).filter(({ title }) => title !== '');
}

export const newNote: Task = {
  name: 'new-note',
  level: 'easy',
  goal: 'In Notes, save a note with the title "Plumber" and the text "Tuesday at 9"',
  achieved: (phone) =>
    notesOn(phone).filter(({ title, body }) => title === 'Plumber' && body === 'Tuesday at 9').length === 1,
  solution: [
    { launch: NOTES },
    { tap: 'New note' },
    fill('title', 'Plumber'),
    fill('body', 'Tuesday at 9'),
    { tap: 'Save' },
    { expect: 'All notes' },
    { expect: 'Plumber' },
  ],
};

export const householdTasks: Task[] = [
  newNote,
  {
    name: 'delete-note',
    level: 'hard',
    goal: 'In Notes, delete the note that mentions Oslo, and no other',
    achieved: (phone) =>
      notesOn(phone)
        .map(({ title }) => title)
        .join() === 'Groceries,Trip ideas,Books',
    solution: [{ launch: NOTES }, { long_press: 'Trip ideas (old)' }, { tap: 'Delete' }],
  },
  {
    name: 'reorder-chores',
    level: 'medium',
    goal: 'In Notes, move "Pay the rent" to the top of the chores',
    achieved: holds(NOTES, {
      chores: ['Pay the rent', 'Water the plants', 'Take out the bins', 'Book the dentist'],
    }),
    solution: [
      { launch: NOTES },
      { tap: 'Chores' },
      { drag: { from: 'Pay the rent', to: 'Water the plants' }, hold_ms: 600 },
    ],
  },
  {
    name: 'heating',
    level: 'medium',
    goal: 'In My House, make the heating three degrees warmer',
    achieved: holds(HOUSE, { target: 21 }),
    solution: [{ launch: HOUSE }, { tap: 'Heating' }, { slide: { target: { id: 'target' }, to: 21 } }],
  },
  {
    name: 'lights',
    level: 'medium',
    goal: 'In My House, turn off every light but the one in the study',
    achieved: holds(HOUSE, { lights: [false, false, false, true, false] }),
    solution: [
      { launch: HOUSE },
      { tap: 'Lights' },
      ...['Hall', 'Kitchen', 'Bedroom'].map((room) => ({ turn_off: { id: 'light', right_of: room } })),
    ],
  },
];
